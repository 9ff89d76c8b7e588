"""Finds the words of a list that are a few edits from a given one."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

_MOST_LONGER = 2


class NearWords:
    """An edit takes away at most one letter and brings one, so most words need no closer look."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_length = {n: np.array([*run]) for n, run in groupby(sorted(words, key=len), len)}
        self._letters = cache(lambda size: _letters(self._by_length[size]))

    def within(self, word: str, reach: int) -> Iterator[tuple[str, int]]:
        """Each with its distance. Lengths differ by two letters at most."""
        (own,), longer = _letters(np.array([word])), min(reach, _MOST_LONGER)
        for size in self._by_length.keys() & range(len(word) - longer, len(word) + longer + 1):
            words, theirs = self._by_length[size], self._letters(size)
            apart = np.maximum(np.bitwise_count(own & ~theirs), np.bitwise_count(theirs & ~own))
            close = words[apart <= reach].tolist()
            found = process.extract(
                word, close, scorer=OSA.distance, score_cutoff=reach, limit=None
            )
            yield from ((other, distance) for other, distance, _ in found)


def _letters(words: NDArray[np.str_]) -> NDArray[np.uint32]:
    """For words of one length, a bit for each letter that they have."""
    codes = words.view(np.uint32).reshape(len(words), -1)
    bits: NDArray[np.uint32] = np.bitwise_or.reduce(np.uint32(1) << (codes & 31), axis=1)
    return bits
