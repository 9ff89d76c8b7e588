"""Finds runs of characters that occur once and sound like a run that occurs often."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from kanwu.correctors.ngrams import code_points
from kanwu.text.chars import encodable
from kanwu.text.likeness import blurred, readings

_BITS = 21
"""Those of a code point, so that three fit one integer."""
_numbers: defaultdict[str, int] = defaultdict(count(1).__next__)


def lone_forms(text: str, least: int) -> Iterator[tuple[int, str]]:
    """The start of each such run of three, then of two, with the usual form."""
    points = code_points(encodable(text)).astype(np.int64)
    chars, which = np.unique(points, return_inverse=True)
    sounds = np.array(list(map(_sound, chars.tolist())), np.int64)[which]
    for size in 3, 2:
        starts = np.flatnonzero(
            _runs(np.sign(sounds), size) == _runs(np.ones(size, np.int64), size)
        )
        _, first, counts = np.unique(_runs(points, size)[starts], True, return_counts=True)
        places = starts[first]
        heard = _runs(sounds, size)[places]
        often = np.flatnonzero(counts >= least)
        often = often[np.argsort(counts[often], kind="stable")]
        usual = dict(zip(heard[often].tolist(), places[often].tolist(), strict=True))
        lone = np.flatnonzero((counts == 1) & np.isin(heard, heard[often]))
        for place, sound in zip(places[lone].tolist(), heard[lone].tolist(), strict=True):
            yield place, text[usual[sound] : usual[sound] + size]


def _runs(values: NDArray[np.int64], size: int) -> NDArray[np.int64]:
    """One key for each run of `size` values."""
    keys = np.zeros(max(len(values) - size + 1, 0), np.int64)
    for at in range(size):
        keys = keys << _BITS | values[at : at + len(keys)]
    return keys


@cache
def _sound(point: int) -> int:
    """The same number for characters that many accents say alike, and 0 for all but Chinese."""
    known = readings(chr(point))
    return _numbers[blurred(known[0])] if known else 0
