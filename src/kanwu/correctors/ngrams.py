"""How often runs of up to four characters occur in clean text, in a hash table of fixed size.

A bucket is eight 16-bit slots, each a fingerprint and a count on a logarithmic scale.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kanwu.correctors.manifest import EMBEDDED

ORDER = 4
SLOTS = 8
COUNT_BITS = 5
BOUNDARY = "\n"
"""Stands before and after each sentence."""

_CORPUS_SIZE = 7e7
_GROWTH = 1.65
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_COUNTS = np.array([0, *_GROWTH ** np.arange(2**COUNT_BITS - 1)])

Keys = NDArray[np.uint64]


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def extend(keys: Keys, points: NDArray[np.uint32]) -> Keys:
    """The keys of runs one longer than those that end at each point. Zeros start it."""
    mixed: Keys = (np.roll(keys, 1) ^ points) * _MULTIPLIER
    return (mixed ^ (mixed >> np.uint64(29))) * _MULTIPLIER


def place(keys: Keys, buckets: int) -> tuple[NDArray[np.int64], NDArray[np.uint16]]:
    """Each key's bucket, and its fingerprint in the high bits of a slot."""
    bucket = ((keys >> np.uint64(16)) % np.uint64(buckets)).astype(np.int64)
    return bucket, (keys >> np.uint64(48 + COUNT_BITS) << np.uint64(COUNT_BITS)).astype(np.uint16)


def count_codes(counts: NDArray[np.int64]) -> NDArray[np.uint16]:
    steps = np.round(np.log(counts) / np.log(_GROWTH))
    return np.array(np.minimum(1 + steps, 2**COUNT_BITS - 1), np.uint16)


def log_probabilities(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """From `Ngrams.counts`: each character after those before it, interpolated over the orders."""
    probability = (counts[0] + 1) / _CORPUS_SIZE
    for n in range(1, ORDER):
        history = np.roll(counts[n - 1], 1)
        smoothing = 3 + 2 * history**0.6
        probability = (counts[n] + smoothing * probability) / (history + smoothing)
    logarithms: NDArray[np.float64] = np.log(probability)
    return logarithms


class Ngrams:
    """The sum of the counts in several tables, such as general text and a user's own."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._tables = [np.asarray(np.load(path, mmap_mode="r")) for path in paths]

    def counts(self, text: str) -> NDArray[np.float64]:
        """Row `n`, column `i`: the count of the `n + 1` characters that end with `text[i]`."""
        points = code_points(text)
        keys = [extend(np.zeros(len(points), np.uint64), points)]
        while len(keys) < ORDER:
            keys.append(extend(keys[-1], points))
        counts = np.zeros(ORDER * len(points))
        for table in self._tables:
            bucket, fingerprint = place(np.concatenate(keys), len(table))
            codes = table[bucket] ^ fingerprint[:, None]
            counts += _COUNTS[np.where(codes < len(_COUNTS), codes, 0).max(1)]
        by_order = counts.reshape(ORDER, -1)
        for n in range(1, ORDER):  # no run is commoner than its parts, which undoes most collisions
            by_order[n] = np.minimum(by_order[n], by_order[n - 1])
            by_order[n] = np.minimum(by_order[n], np.roll(by_order[n - 1], 1))
        return by_order


@cache
def embedded_ngrams() -> Ngrams:
    """The embedded table, so that rules act alike with every model."""
    return Ngrams([EMBEDDED / "ngrams.npy"])
