"""Plants the errors of learners and of hurried native writers in clean English."""

from collections.abc import Iterator, Sequence
from functools import cache
from random import Random

from kanwu.correctors.english.lexicon import Form
from kanwu.correctors.english.tags import rewrite
from kanwu.text import english_words as english
from kanwu.text.edit import OPAQUE
from kanwu.text.english_words import capitalised, first_word, word_set
from kanwu.train.english.confusions import Confusion, Confusions, Words
from kanwu.train.english.usage import Usage, governor

# As in confusions.tsv: percentages of the places, for a learner and for a native writer.
Rates = tuple[float, float]

_INFLECTIONS: dict[str, dict[tuple[str, Form], Rates]] = {
    "singular": {("", "plural"): (1.3, 0.5)},
    "plural": {("", "singular"): (8, 2.2)},
    "counted": {("", "singular"): (12, 5)},
    "third": {
        ("", "base"): (13, 6),
        ("", "past"): (1, 0),
        ("", "ing"): (0.8, 0.1),
        ("is", "base"): (0.6, 0),
    },
    "base": {
        ("", "third"): (3.5, 2.2),
        ("", "past"): (1.5, 0.2),
        ("", "ing"): (1.2, 0.2),
        ("to", "base"): (0.5, 0),
        ("are", "base"): (0.4, 0),
    },
    "infinitive": {("", "ing"): (2, 0.6), ("", "past"): (2, 1), ("", "third"): (1, 0.8)},
    "after modal": {
        ("", "ing"): (1.3, 0.4),
        ("", "past"): (3.5, 1.5),
        ("", "third"): (2, 1.2),
        ("to", "base"): (2, 0.4),
        ("be", "base"): (0.7, 0.2),
    },
    "past": {
        ("", "base"): (7, 1.5),
        ("", "third"): (1.2, 0.2),
        ("", "participle"): (1.5, 1.5),
        ("", "ing"): (0.8, 0.1),
        ("was", "past"): (0.8, 0),
        ("have", "participle"): (0.6, 0),
    },
    "participle": {
        ("", "base"): (8, 4),
        ("", "past"): (7, 5),
        ("", "ing"): (2, 0.4),
        ("", "third"): (0.4, 0.3),
    },
    "ing": {("", "base"): (7, 1.5), ("to", "base"): (2.5, 0), ("", "participle"): (1.5, 0.3)},
}
"""By a word's role: another form of it, perhaps after a needless word."""

_NEEDLESS: dict[str, Rates] = {
    "the": (45, 5),
    "a": (30, 4),
    ",": (12, 5),
    "to": (14, 2),
    "of": (7, 1.5),
    "it": (12, 1),
    "that": (5, 1),
    "is": (10, 2),
    **dict.fromkeys(["for", "in", "with", "on", "at", "about"], (16, 1.5)),
    **dict.fromkeys(["are", "was", "be", "been", "have", "had", "will", "do", "they"], (9, 1)),
}
"""Scaled by how usual the word is after the one before and before the one after."""
_AFTER_VERB = ("to", "for", "with", "about", "in", "on", "at", "of")
_COUNTING = word_set("many several these those two three four five few both various all")
_COMMA_BEFORE = frozenset(["that", "because", "if", "what", "is", "are", "was"])
_ADVERBS = word_set("also always never often not only really usually still just enough")
_COMMON = 55
"""The least count in the lexicon of a word that is written for another by its ending."""


class Noiser:
    def __init__(self, usage: Usage, confusions: Confusions) -> None:
        self._usage = usage
        self.lexicon = usage.lexicon
        self._confusions = confusions
        self._own = cache(self._of_word)
        self._beside = cache(self._shares_beside)

    def plant(self, words: Sequence[str], rate: float, learner: bool, random: Random) -> list[str]:
        """`words` with `rate` times as many errors as such a writer makes."""
        start = first_word(words)
        words = [*words[:start], self.lexicon.uncapitalised(words[start]), *words[start + 1 :]]
        lower = [word.lower() for word in words]
        made: list[str] = []
        at = 0
        while at < len(words):
            chance, taken, wrong = 100 * random.random(), 1, [words[at]]
            for error in self._errors(words, lower, at) if chance < 50 * rate else ():
                chance -= rate * (error.learner if learner else error.native)
                if chance < 0:
                    taken, wrong = len(error.right), [*error.wrong]
                    break
            made += wrong
            at += taken
        return made or words

    def _errors(self, words: list[str], lower: list[str], at: int) -> Iterator[Confusion]:
        word, before = words[at], lower[at - 1] if at else ""
        following = words[at + 1] if at + 1 < len(words) else ""

        def error(wrong: Words, rates: Rates, taken: int = 1) -> Confusion:
            return Confusion(tuple(words[at : at + taken]), wrong, *rates)

        for entry in self._own(word):
            if len(entry.right) == 1 or entry.right == tuple(lower[at : at + len(entry.right)]):
                yield entry
        after, ahead = self._beside(before)[0], self._beside(lower[at])[1]
        for needless, share in after.items():
            if share := min(share, ahead.get(needless, 0)):
                rates = _NEEDLESS[needless]
                yield error((needless, word), (share * rates[0], share * rates[1]))
        if word in _COMMA_BEFORE and before.isalpha():
            yield error((",", word), (0.8, 0.5))
        if following.isalpha() and word.isalpha():
            yield error((following, word), self._swapping(lower, at), 2)
        form = self._usage.form(lower, at) if word.islower() else None
        if form and word not in english.AUXILIARIES:
            for (extra, other), rates in _INFLECTIONS[_role(form, lower, at)].items():
                inflected = word if other == form else self.lexicon.inflect(word, other)
                if inflected or extra:
                    yield error((*extra.split(), inflected or word), rates)
            if form not in ("singular", "plural") and following in english.DETERMINERS:
                yield from (error((word, extra), (0.25, 0.02)) for extra in _AFTER_VERB)
        infinitive = word == "to" and following and self._usage.form(lower, at + 1) == "base"
        if infinitive and (ing := self.lexicon.inflect(following, "ing")):
            yield error((ing,), (1.5, 0), 2)
            yield error(("for", ing), (0.8, 0), 2)

    def _swapping(self, lower: list[str], at: int) -> Rates:
        first, second = lower[at : at + 2]
        if first in _ADVERBS or second in _ADVERBS:
            return 2, 0.1
        if first in english.AUXILIARIES and second in english.SUBJECTS:
            return 6, 0.2
        if second in english.AUXILIARIES and first in english.SUBJECTS:
            return (8, 0.2) if lower[at - 1] in ("what", "how", "where", "why") else (0.1, 0.02)
        return (0.3, 0.03) if first in self.lexicon.adjectives else (0.03, 0.03)

    def _of_word(self, word: str) -> list[Confusion]:
        """The errors that need no look at the neighbours."""
        lower, lexicon = word.lower(), self.lexicon
        plain = word == lower or lower.partition("'")[0] == "i"
        errors = list(self._confusions.by_word.get(lower, ())) if plain else []
        if lower not in english.FUNCTION_WORDS:
            for tag, entry in self._confusions.endings.items():
                wrong = rewrite(tag, lower, "", lexicon)
                owning = "'" in tag and ("'" in word or "plural" in self._usage.forms(word))
                derived = (
                    word == lower and "'" not in tag and len(min(word, wrong or "", key=len)) > 3
                )
                if wrong and (owning or (derived and lexicon.common.get(wrong, 0) >= _COMMON)):
                    cased = wrong if word == lower else capitalised(wrong)
                    errors.append(entry._replace(right=(word,), wrong=(cased,)))
        if word.istitle() or (plain and word != lower):
            rates = (4, 3) if lower in lexicon.proper or plain else (1, 0.3)
            errors.append(Confusion((word,), (lower,), *rates))
        elif word.islower():
            errors.append(Confusion((word,), (capitalised(word),), 0.2, 0.02))
        if word.isalpha():
            doubling = (0.1, 0.35) if lower in english.FUNCTION_WORDS else (0.01, 0.04)
            errors.append(Confusion((word,), (word, word), *doubling))
        if len(parts := tuple(word.split("-"))) == 2 and all(map(str.isalnum, parts)):
            errors.append(Confusion((word,), parts, 12, 5))
        for cut in range(3, len(word) - 2) if word in lexicon.common else ():
            if min(self._usage.counts[part] for part in (word[:cut], word[cut:])) > 150:
                errors.append(Confusion((word,), (word[:cut], word[cut:]), 1.5, 0.7))
        return errors

    def _shares_beside(self, word: str) -> tuple[dict[str, float], dict[str, float]]:
        """How often each needless word follows `word`, and how often it comes before it."""
        pairs, total = self._usage.pairs, self._usage.counts[word] + 3
        after = {other: pairs[word, other] / total for other in _NEEDLESS}
        ahead = {other: pairs[other, word] / total for other in _NEEDLESS}
        return {other: share for other, share in after.items() if share > 0.005}, ahead

    def disguise(self, words: Sequence[str], random: Random) -> list[str]:
        """A right sentence as documents also have it: with code for a name, or with no stop."""
        words = list(words)
        at = random.randrange(len(words))
        if at and words[at].istitle() and words[at] != "I" and random.random() < 0.3:
            words[at] = OPAQUE
        if len(words) > 1 and words[-1] == "." and random.random() < 0.07:
            words.pop()
        return words


def _role(form: Form, lower: list[str], at: int) -> str:
    before = governor(lower, at)
    if form == "plural" and _COUNTING.intersection(lower[max(at - 2, 0) : at]):
        return "counted"
    if form == "base" and before == "to":
        return "infinitive"
    asked = before in english.SUBJECTS and at > 1
    governors = {before, lower[at - 2]} if asked else {before}
    return "after modal" if form == "base" and governors & (english.MODALS | english.DO) else form
