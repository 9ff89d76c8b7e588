"""The rule id and the reason for an edit to English. An id starts with the edit's kind."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA, Prefix

from kanwu.text import english_words as english
from kanwu.text.english_words import split_words

MISSPELT, CASE = "spelling.misspelt", "spelling.case"
COMMA, STOP = "punctuation.english-comma", "punctuation.english-stop"

RULES = {
    MISSPELT: "“{old}” looks like a misspelling of “{new}”",
    "spelling.confusable": "“{old}” is easily confused with “{new}”, which fits here",
    CASE: "Write “{new}” for “{old}”: check the capital letter",
    "spelling.compound": "Write “{old}” as “{new}”",
    "spelling.apostrophe": "Write “{new}” for “{old}”: check the apostrophe",
    "grammar.agreement": "Write “{new}” for “{old}”: the verb must agree with its subject",
    "grammar.tense": "Write “{new}” for “{old}”: the tense does not fit",
    "grammar.verb-form": "Write “{new}” for “{old}”: another form of the verb is needed here",
    "grammar.number": "Write “{new}” for “{old}”: check singular and plural",
    "grammar.a-an": "Write “{new}” for “{old}”: “an” goes before a vowel sound, “a” before others",
    "grammar.determiner": "Write “{new}” for “{old}”: it does not fit the noun",
    "grammar.preposition": "The usual preposition here is “{new}”, not “{old}”",
    "grammar.pronoun": "The pronoun that fits here is “{new}”, not “{old}”",
    "grammar.word-form": "Write “{new}” for “{old}”: another form of the word is needed here",
    "grammar.wording": "“{new}” fits here better than “{old}”",
    "missing.article": "The article “{added}” seems to be missing",
    "missing.preposition": "“{added}” seems to be missing",
    "missing.word": "“{added}” seems to be missing",
    "extra.article": "The article “{removed}” is not needed here",
    "extra.preposition": "“{removed}” is not needed here",
    "extra.word": "“{removed}” is not needed here",
    "extra.doubled-word": "“{removed}” is repeated",
    "order.words": "Write “{new}” for “{old}”: the words are out of order",
    COMMA: "A comma {verdict} here",
    STOP: "Write “{new}” for “{old}”: check where and how the sentence ends",
}

_AGREEING = ["am is are", "was were", "has have", "do does", "isn't aren't", "wasn't weren't"]
_AGREEING += ["hasn't haven't", "don't doesn't"]
_NON_FINITE = {"be", "been", "being", "having"}
_SOUND_ALIKE = ["their there they're", "to too", "of off", "then than", "of have", "were where"]
_SOUND_ALIKE += ["your you're", "whose who's"]


def classify(sentence: str, start: int, end: int, replacement: str) -> str:
    """The rule of replacing `sentence[start:end]`, as far as the words themselves tell."""
    old, new = _differing(sentence[start:end], replacement)
    if not (old or new):
        return CASE
    if not any(word[0].isalnum() for word in old + new):
        return COMMA if old + new == [","] else STOP
    if _letters(old) == _letters(new) and old and new:
        return "spelling.apostrophe" if "'" in "".join(old + new) else "spelling.compound"
    if sorted(old) == sorted(new):
        return "order.words"
    if not old:
        return f"missing.{_word_class(new)}"
    if not new:
        before, after = sentence[max(start - 40, 0) : start], sentence[end : end + 40]
        beside = split_words(before.lower())[-1:], split_words((replacement + after).lower())[:1]
        return "extra.doubled-word" if old in beside else f"extra.{_word_class(old)}"
    return _replacing(*old, *new) if len(old) == len(new) == 1 else "grammar.wording"


def message(rule: str, original: str, replacement: str) -> str:
    old, new = _differing(original, replacement)
    return RULES[rule].format(
        old=" ".join(original.split()),
        new=" ".join(replacement.split()),
        added=" ".join(new),
        removed=" ".join(old),
        verdict="is needed" if new else "is not needed",
    )


def _differing(original: str, replacement: str) -> tuple[list[str], list[str]]:
    """The words of each in lower case, less those at the end that differ only in their case."""
    old, new = split_words(original.lower()), split_words(replacement.lower())
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    return old, new


def _letters(words: Sequence[str]) -> str:
    return "".join(filter(str.isalnum, "".join(words)))


def _word_class(words: Sequence[str]) -> str:
    if english.ARTICLES.issuperset(words):
        return "article"
    return "preposition" if english.PREPOSITIONS.issuperset(words) else "word"


def _replacing(old: str, new: str) -> str:
    both = {old, new}
    if both == {"a", "an"}:
        return "grammar.a-an"
    if any(both <= set(forms.split()) for forms in _AGREEING):
        return "grammar.agreement"
    if any(both <= set(words.split()) for words in _SOUND_ALIKE):
        return "spelling.confusable"
    for words, rule in (
        (english.AUXILIARIES, "verb-form" if both & _NON_FINITE else "tense"),
        (english.DETERMINERS, "determiner"),
        (english.PREPOSITIONS, "preposition"),
        (english.PRONOUNS | {"that", "this"}, "pronoun"),
    ):
        if both <= words:
            return f"grammar.{rule}"
    short, long = sorted(both, key=len)
    if long in (f"{short}s", f"{short}es", f"{short[:-1]}ies"):
        return "grammar.word-form"
    if Prefix.similarity(old, new) >= max(len(short) - 1, 3) and len(long) > len(short) + 1:
        return "grammar.verb-form" if long.endswith(("ed", "ing")) else "grammar.word-form"
    return "spelling.confusable" if OSA.distance(old, new) <= 2 < len(long) else "grammar.wording"
