"""Finds near-homophones of the user's names and terms, such as 张晓明 for 张小明."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from math import prod

import rjieba
from rapidfuzz.distance import Hamming

from kanwu.correctors.search import Search
from kanwu.text.chars import HAN_CHAR
from kanwu.text.edit import Edit
from kanwu.text.likeness import blurred, readings, sound_likeness
from kanwu.text.script import is_traditional, simplify, traditionalise
from kanwu.text.words import covering, words

RULE = "consistency.glossary"

_CONFIDENCE = 0.9
_CONTEXT = 4
_DICTIONARY_TOKENS = 60_000_000
"""The sum of the counts in jieba's dictionary."""
_ORDINARY = 1e-9
"""Words that are likelier than this to meet by chance are taken as written."""
_TERM_NEARBY, _NEARBY = 30, 1000
"""How much likelier a slip is where the term itself stands within so many characters."""
_ACCENT = 0.01
"""How much rarer a slip between unequal syllables (zh and z, -n and -ng) is."""
_WELL_KNOWN = 30
"""The dictionary count from which a person's name is no slip for another."""

_simplified = lru_cache(1 << 16)(simplify)
_first_with_sound: dict[str, str] = {}


class _Sounds(dict[int, str]):
    """A table for `str.translate` that gives homophones one character.

    `rank` picks the reading of a character that has several.
    """

    def __init__(self, rank: int) -> None:
        self._rank = rank

    def __missing__(self, code: int) -> str:
        sound = char = chr(code)
        if known := readings(char)[: self._rank + 1]:
            sound = _first_with_sound.setdefault(blurred(known[-1]), char)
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

    def edits(self, text: str) -> Iterator[Edit]:
        """In no order, and perhaps overlapping."""
        if not self._by_sound:
            return
        hits = {hit for table in _TABLES for hit in self._search.hits(text.translate(table))}
        for start, end, sound in sorted(hits):
            written = text[start:end]
            term = None if _is_word(written) else _nearest(written, self._by_sound[sound])
            if term and _is_slip(text, start, end, term):
                term = _in_script_of(written, term)
                message = f"“{written}”应为“{term}”：与词表中的写法不一致"
                yield Edit(start, end, written, term, "consistency", _CONFIDENCE, RULE, message)


@lru_cache(1 << 16)
def _is_word(written: str) -> bool:
    """Whether the dictionary has `written` as anything but a little-known person's full name."""
    plain = simplify(written)
    return bool(rjieba.has_word(plain)) and (
        len(plain) == 2
        or rjieba.suggest_freq(plain) > _WELL_KNOWN
        or [word.tag for word in words(plain)] != ["nr"]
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
    """Whether the span is whole words that ordinary text would hardly put together."""
    first = max(start - _CONTEXT, 0)
    around = simplify(text[first : end + _CONTEXT])
    left, right = start - first, end - first
    # Two characters say too little, unless they are taken for one new word.
    inside = covering(words(around, guess=len(term) == 2), left, right)
    if (inside[0].start, inside[-1].end) != (left, right) or len(inside) == len(term) == 2:
        return False
    written = around[left:right]
    if rjieba.has_word(written):
        return not _is_word(written)
    counts = [rjieba.suggest_freq(written[word.start : word.end]) for word in words(written)]
    pairs = zip(written, _simplified(term), strict=True)
    accents = sum(a != b and sound_likeness(a, b) < 1 for a, b in pairs)
    nearby = term in text[max(start - _NEARBY, 0) : end + _NEARBY]
    slip = _ORDINARY * _ACCENT**accents * (_TERM_NEARBY if nearby else 1)
    return bool(prod(count / _DICTIONARY_TOKENS for count in counts) < slip)


def _in_script_of(written: str, term: str) -> str:
    """`term`, but for the characters that `written` already has in its own script."""
    right = _simplified(term)
    if is_traditional(written, "") and not is_traditional(term, ""):
        term = traditionalise(term, written)
    columns = zip(written, _simplified(written), right, term, strict=True)
    return "".join(own if plain == wanted else new for own, plain, wanted, new in columns)
