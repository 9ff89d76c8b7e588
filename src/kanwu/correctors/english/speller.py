"""Corrects words that the lexicon lacks, by how they were likely made and by their neighbours.

The word as written competes with its corrections, since it may be a name or a term.
"""

import math
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from kanwu.correctors.corrector import Change
from kanwu.correctors.english.lexicon import Form, Lexicon
from kanwu.correctors.english.near import NearWords
from kanwu.correctors.english.rules import MISSPELT
from kanwu.correctors.english.slips import slip_cost
from kanwu.correctors.english.tables import Counts, read_counts
from kanwu.correctors.english.writing import Written
from kanwu.text.edit import Writer
from kanwu.text.english_words import FUNCTION_WORDS

_NATS = math.log(10) / 10
"""In a unit of the tables' counts."""
_SHORTEST, _LONGEST = 3, 24
_MOST_CANDIDATES = 14
_REGULAR: dict[str, tuple[Form, ...]] = {"ed": ("past", "participle"), "s": ("plural",)}
_AFFIXED = re.compile(
    "(?:un|re|de|pre|non|sub|super|multi|auto|mis|over|under|inter|meta|co|py)?([a-z]{3,}?)"
    "(?:able|ability|er|or|less|ness|ify|i[sz](?:e|ed|er|ation)|like|wise)?"
)
_USUAL = 62
"""The least count of a word that others are built on."""
_WEIGHT = 0.8 * _NATS
"""The commonest words are misspelt less often than their counts would have it."""
_SPLIT, _COMPOUND, _IRREGULAR = 5.0, 7.5, 3.5
"""The costs of a lost space, of one between nouns, and of a wrongly regular ending."""


class _Doubt(NamedTuple):
    """The score of a word as written. That of a correction is its log count less its cost."""

    base: float
    """For a word of six letters."""
    term: float
    """Added for a term of the tables."""
    built: float
    """Added for a word that is made of known parts."""


_DOUBTS = {"native": _Doubt(5.8, 9, 4), "learner": _Doubt(1.3, 2, 1)}


class Speller:
    def __init__(self, folder: Path, lexicon: Lexicon) -> None:
        self._folder, self._lexicon = folder, lexicon
        self._candidates = lru_cache(1 << 14)(self._find_candidates)

    def unknown(self, sentence: Written) -> list[int]:
        """The plain words that the lexicon lacks."""
        return [
            at
            for at, word in enumerate(sentence.lower)
            if word.isalpha() and not (self._lexicon.knows(word) or sentence.is_name(at))
        ]

    def changes(self, sentence: Written, writer: Writer) -> Iterator[Change]:
        for at in self.unknown(sentence):
            word = sentence.lower[at]
            plain = word.isascii() and _SHORTEST <= len(word) <= _LONGEST
            if not (plain and (candidates := self._candidates(word))):
                continue
            before, after = sentence.lower[at - 1] if at else "", sentence.lower[at + 1 : at + 2]
            scores = {
                new: score + self._fit(before, new.split()[0]) + self._fit(new.split()[-1], *after)
                for new, score in candidates
            }
            best = max(scores, key=scores.__getitem__)
            rivals = [*scores.values(), self._as_written(sentence, at, writer)]
            confidence = 1 / sum(math.exp(score - scores[best]) for score in rivals)
            splice = sentence.replace(at, 1, self._lexicon.proper.get(best, best))
            yield Change(*splice, confidence * 0.98, rule=MISSPELT)

    @cached_property
    def _counts(self) -> Counts:
        return read_counts(self._folder)

    @cached_property
    def _near(self) -> NearWords:
        return NearWords(self._counts.words)

    def _as_written(self, sentence: Written, at: int, writer: Writer) -> float:
        """Short words are often abbreviations, and words made of known parts are often terms."""
        word, doubt = sentence.lower[at], _DOUBTS[writer]
        score = doubt.base - 0.9 * (min(len(word), 11) - 6)
        if sentence.words[at][0].isupper() and not sentence.shouted:
            score += 3
        beside = sentence.words[max(at - 1, 0) : at + 2]
        if len(beside) == 3 and beside[0] in "\"'(*[<" and beside[2] in "\"')*]>":
            score += 4
        return score + max(
            doubt.term * (word in self._counts.terms), doubt.built * self._is_built(word)
        )

    def _is_built(self, word: str) -> bool:
        def is_usual(part: str) -> bool:
            return self._counts.words.get(part, 0) >= _USUAL

        bare = word.removesuffix("s")
        stem = match[1] if (match := _AFFIXED.fullmatch(bare)) else bare
        halves = ((word[:cut], word[cut:]) for cut in range(3, len(word) - 2))
        affixed = stem != bare and (is_usual(stem) or is_usual(stem + "e"))
        return affixed or any(is_usual(first) and is_usual(second) for first, second in halves)

    def _find_candidates(self, word: str) -> list[tuple[str, float]]:
        counts = self._counts.words
        reach = 1 + (len(word) > 3) + (len(word) > 8)
        near = [
            (counts[other] * _WEIGHT - 6 * distance, other)
            for other, distance in self._near.within(word, reach)
        ]
        likeliest = (other for _, other in sorted(near, reverse=True)[:_MOST_CANDIDATES])
        scores = {other: counts[other] * _WEIGHT - slip_cost(word, other) for other in likeliest}
        for other in self._irregular(word):
            scores[other] = max(scores.get(other, 0), counts[other] * _WEIGHT - _IRREGULAR)
        for cut in range(1, len(word)):
            parts = word[:cut], word[cut:]
            if count := self._counts.pair(*parts):
                cost = _SPLIT if FUNCTION_WORDS.intersection(parts) else _COMPOUND
                scores[" ".join(parts)] = count * _WEIGHT - cost
        return list(scores.items())

    def _irregular(self, word: str) -> Iterator[str]:
        """The right forms where a word was given a regular ending: “bought” for “buyed”."""
        for ending, forms in _REGULAR.items():
            if word.endswith(ending):
                stem = word.removesuffix(ending)
                stems = stem, stem + "e", re.sub(r"(.)\1$|(?<=[hsx])e$", r"\1", stem)
                inflected = (self._lexicon.inflect(stem, form) for stem in stems for form in forms)
                yield from (other for other in inflected if other and other in self._counts.words)

    def _fit(self, first: str, second: str = "") -> float:
        """The log of how much more often two words stand together than chance would have it."""
        counts = self._counts
        if first not in counts.words or second not in counts.words:
            return 0
        expected = counts.words[first] + counts.words[second] - counts.total
        seen = counts.pair(first, second) or min(counts.least_pair - 5, expected - 3)
        return 0.7 * _NATS * (seen - expected)
