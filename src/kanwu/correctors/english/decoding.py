"""From the tagger's probabilities to changes, each with a calibrated confidence."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from kanwu.correctors.corrector import Change
from kanwu.correctors.english import tags
from kanwu.correctors.english.rules import classify
from kanwu.correctors.english.tables import Tables
from kanwu.correctors.english.writing import Splice, Written
from kanwu.correctors.network import Floats
from kanwu.correctors.spec import Calibration
from kanwu.correctors.suspects import weigh
from kanwu.text.edit import OPAQUE
from kanwu.text.english_words import FUNCTION_WORDS, capitalised

_LEAST = 0.03
"""A tag that is less likely than this is not looked at."""
_APART = 2
"""Of changes with fewer words between them, a round makes one: they often mend the same error."""
_TAG_RULES = {
    "singular": "grammar.number",
    "plural": "grammar.number",
    "third": "grammar.agreement",
    "past": "grammar.tense",
    "participle": "grammar.verb-form",
    "ing": "grammar.verb-form",
    "base": "grammar.verb-form",
}
_FRAGMENT = 0.2
"""Multiplies the odds in a heading or an item, whose grammar is looser."""


class Decoder:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._lexicon = tables.lexicon

    def changes(
        self, sentence: Written, actions: Floats, insertions: Floats, calibration: Calibration
    ) -> list[tuple[int, Change]]:
        """Every likely change with the number of its word, the surest first."""
        found = []
        for at, splice, rule, chance in self._candidates(sentence, actions, insertions):
            rule = rule or classify(sentence.text, *splice)
            confidence = calibration.confidence(chance, rule)
            if not sentence.finished and rule.startswith(("missing", "punctuation")):
                confidence = weigh(confidence, _FRAGMENT)
            found.append((at, Change(*splice, confidence, rule=rule)))
        return sorted(found, key=lambda each: -each[1].confidence)

    def _candidates(
        self, sentence: Written, actions: Floats, insertions: Floats
    ) -> Iterator[tuple[int, Splice, str, float]]:
        """Tags with one result pool their chances, and the likeliest names the rule."""
        chances: defaultdict[Splice, float] = defaultdict(float)
        named: dict[Splice, tuple[int, str]] = {}
        for at, number in _likely(actions):
            tag = self._tables.actions[number]
            if splice := self._act(sentence, at, tag):
                chances[splice] += float(actions[at, number])
                named.setdefault(splice, (at, self._rule(sentence, at, tag)))
        for at, number in _likely(insertions):
            new = self._tables.insertions[number]
            inside = sentence.first < at < len(sentence.words)
            if inside or (at == sentence.first and sentence.finished and new != ","):
                splice = sentence.insert(at, new)
                chances[splice] += float(insertions[at, number])
                named.setdefault(splice, (at, ""))
        for splice, (at, rule) in named.items():
            yield at, splice, rule, chances[splice]

    def _act(self, sentence: Written, at: int, tag: str) -> Splice | None:
        word, lower = sentence.words[at], sentence.lower[at]
        if tag in (tags.CAPITAL, tags.LOWER):
            return self._recase(sentence, at, tag)
        count = 1 + (tag in tags.PAIR_TAGS)
        taken = sentence.words[at : at + count]
        if OPAQUE in taken or len(taken) < count or not "".join(taken).isascii():
            return None
        if tag == tags.DELETE and at and lower == sentence.lower[at - 1]:
            return sentence.replace(at, 1, "")
        if any(map(sentence.is_name, range(at, at + count))) and "'" not in tag:
            return None
        new = tags.rewrite(tag, lower, taken[-1].lower(), self._lexicon)
        if new is None or (new[:1].isalnum() != word[0].isalnum() and new):
            return None
        if (word[0].isdigit() and count == 1) or not (new or word.isalpha() or word == ","):
            return None
        return sentence.replace(at, count, sentence.swapped(at) if tag == tags.SWAP else new)

    def _recase(self, sentence: Written, at: int, tag: str) -> Splice | None:
        """Where a word may be a name or a term, its writer knows best."""
        word, lower = sentence.words[at], sentence.lower[at]
        if tag == tags.LOWER:
            plain = at > sentence.first and sentence.finished and lower in FUNCTION_WORDS
            changed = self._lexicon.uncapitalised(word) if plain else word
        elif at == sentence.first and lower.partition("'")[0] != "i":
            changed = (
                capitalised(word) if sentence.finished and self._lexicon.knows(lower) else word
            )
        else:
            always = self._lexicon.proper.get(lower, "").istitle() or lower.partition("'")[0] == "i"
            changed = capitalised(word) if always else word
        return sentence.recase(at, changed) if changed != word and word[1:] == lower[1:] else None

    def _rule(self, sentence: Written, at: int, tag: str) -> str:
        if tag == "base" and "third" in self._lexicon.forms(sentence.lower[at]):
            return "grammar.agreement"
        if tag.startswith(tags.ENDING):
            return "spelling.apostrophe" if "'" in tag else "grammar.word-form"
        return _TAG_RULES.get(tag, "")


def choose(changes: list[tuple[int, Change]], threshold: float) -> list[Change]:
    """Of `Decoder.changes`, those to make in one round."""
    chosen: dict[int, Change] = {}
    for at, change in changes:
        near = range(at - _APART, at + _APART + 1)
        if change.confidence >= threshold and not any(other in chosen for other in near):
            chosen[at] = change
    return list(chosen.values())


def may_go_on(changes: list[tuple[int, Change]], chosen: list[Change], least: float) -> bool:
    """Whether a likely change is left that is not merely a rival of a chosen one."""
    made = {change[:2] for change in chosen}
    return any(change.confidence >= least and change[:2] not in made for _, change in changes)


def _likely(chances: Floats) -> list[tuple[int, int]]:
    """The places and the numbers of the tags that do something, the likeliest first."""
    places, numbers = np.nonzero(chances[:, 2:] >= _LEAST)
    order = np.argsort(-chances[places, numbers + 2], kind="stable")
    return list(zip(places[order].tolist(), (numbers[order] + 2).tolist(), strict=True))
