"""Finds near-homophones of the user's names and terms, such as 张晓明 for 张小明."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import count
from math import prod

import rjieba
from rapidfuzz.distance import Hamming

from kanwu.correctors.search import Search
from kanwu.text.chars import HAN_CHAR, encodable
from kanwu.text.edit import Edit
from kanwu.text.likeness import blurred, readings, sound_likeness
from kanwu.text.script import is_traditional, simplify, traditionalise
from kanwu.text.words import Word, covering, words

RULE = "consistency.glossary"

_CONFIDENCE = 0.9
_CONTEXT = 4
_DICTIONARY_TOKENS = 60_000_000
"""The sum of the counts in jieba's dictionary."""
_SLIP = 1e-9
"""The chance that a misspelt term starts at any one place."""
_HINT, _NEARBY = 30, 1000
"""What counts for a slip: the right surname, and the term itself within so many characters."""
_DOUBT = 0.01
"""What counts against each unequal syllable (zh and z, -n and -ng), and each word cut in two."""
_WELL_KNOWN = 30
"""The dictionary count from which a person's name is no slip for another."""

_simplified = lru_cache(1 << 16)(simplify)
_stand_ins: defaultdict[str, str] = defaultdict(map(chr, count(0x100000)).__next__)
"""A private-use character for each syllable."""


class _Sounds(dict[int, str]):
    """A table for `str.translate` that gives homophones one character.

    `rank` picks the reading of a character that has several.
    """

    def __init__(self, rank: int) -> None:
        self._rank = rank

    def __missing__(self, code: int) -> str:
        sound = chr(code)
        if known := readings(sound)[: self._rank + 1]:
            sound = _stand_ins[blurred(known[-1])]
        self[code] = sound
        return sound


_TABLES = (_Sounds(0), _Sounds(1))


class Glossary:
    def __init__(self, terms: Collection[str]) -> None:
        self._by_sound = defaultdict(list)
        chinese = [term for term in terms if len(term) > 1 and HAN_CHAR.search(term)]
        for term in chinese:
            for sound in {term.translate(table) for table in _TABLES}:
                self._by_sound[sound].append(term)
        self._search = Search(self._by_sound)
        self._term_for = lru_cache(1 << 16)(self._look_up)

    def edits(self, text: str) -> Iterator[Edit]:
        """In no order, and perhaps overlapping."""
        if not self._by_sound:
            return
        hits = (hit for table in _TABLES for hit in self._search.hits(text.translate(table)))
        for start, end, sound in dict.fromkeys(hits):
            written = text[start:end]
            term = self._term_for(written, sound)
            if term and _is_slip(text, start, end, term):
                term = _in_script_of(written, term)
                message = f"“{written}”应为“{term}”：与词表中的写法不一致"
                yield Edit(start, end, written, term, "consistency", _CONFIDENCE, RULE, message)

    def _look_up(self, written: str, sound: str) -> str | None:
        """The term that `written` may be a slip for, whatever its context."""
        if len(written) == 2 and _chance(_simplified(written)) > _SLIP * _HINT**2:
            return None  # No hint could outweigh that, and most hits are of this kind.
        return None if _is_word(written) else _nearest(written, self._by_sound[sound])


def _is_word(written: str) -> bool:
    """Whether the dictionary has `written` as anything but a little-known person's full name."""
    plain = _simplified(written)
    return bool(rjieba.has_word(plain)) and (
        len(plain) == 2
        or rjieba.suggest_freq(plain) > _WELL_KNOWN
        or not words(plain)[0].tag.startswith("nr")
    )


def _nearest(written: str, terms: list[str]) -> str | None:
    """The one term that differs least from `written`: in half at most, or in a given name."""
    plain = _simplified(written)
    ranked = sorted([(Hamming.distance(plain, _simplified(term)), term) for term in terms])
    distance, term = ranked[0]
    tied = len(ranked) > 1 and ranked[1][0] == distance
    most = 2 if len(term) == 3 and plain[0] == _simplified(term)[0] else len(term) // 2
    return term if 0 < distance <= most and not tied else None


def _is_slip(text: str, start: int, end: int, term: str) -> bool:
    """Whether ordinary words would hardly come together to spell the span."""
    first = max(start - _CONTEXT, 0)
    around = simplify(encodable(text[first : end + _CONTEXT]))
    left, right = start - first, end - first
    written = around[left:right]
    inside = covering(words(around), left, right)
    before, after = around[inside[0].start : left], around[right : inside[-1].end]
    surnamed = inside[0] == Word(left, left + 1, "nr") and written[0] == _simplified(term)[0]
    if len(term) == 2 and (before or after or not (surnamed or _is_new_word(around, left, right))):
        return False
    if rjieba.has_word(written) and not (before or after):
        return not _is_word(written)
    pairs = zip(written, _simplified(term), strict=True)
    doubts = sum(a != b and sound_likeness(a, b) < 1 for a, b in pairs) + bool(before) + bool(after)
    nearby = term in text[max(start - _NEARBY, 0) : end + _NEARBY]
    slip = _SLIP * _DOUBT**doubts * _HINT ** (nearby + surnamed)
    return bool(_chance(before + written + after) < _chance(before) * slip * _chance(after))


def _is_new_word(text: str, start: int, end: int) -> bool:
    return any(word[:2] == (start, end) for word in words(text, guess=True))


def _chance(text: str) -> float:
    """How likely the dictionary's words are to form `text`."""
    return prod(rjieba.suggest_freq(word) / _DICTIONARY_TOKENS for word in rjieba.cut(text, False))


def _in_script_of(written: str, term: str) -> str:
    """`term`, but for the characters that `written` already has in its own script."""
    right = _simplified(term)
    if is_traditional(written, "") and not is_traditional(term, ""):
        term = traditionalise(term, written)
    columns = zip(written, _simplified(written), right, term, strict=True)
    return "".join(own if plain == wanted else new for own, plain, wanted, new in columns)
