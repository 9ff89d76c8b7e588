"""Counts a corpus into the table that `kanwu.correctors.ngrams` reads."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from kanwu.correctors.ngrams import BOUNDARY, SLOTS, code_points, count_codes, extend, place
from kanwu.text.script import simplified_reading

_FILL = 0.9


def write_ngrams(
    sentences: Iterable[str],
    path: Path,
    *,
    least: tuple[int, int, int, int] = (1, 2, 4, 12),
    weight: int = 1,
) -> None:
    """Keep the runs of 1 to 4 characters seen `least` times, each sighting counted `weight` times.

    A sentence counts once however often it is repeated.
    """
    readings = map(simplified_reading, dict.fromkeys(sentences))
    points = code_points(BOUNDARY.join(["", *readings, ""]))
    runs = np.zeros(len(points), np.uint64)
    kept_keys, kept_counts = [], []
    for threshold in least:
        runs = extend(runs, points)
        keys, counts = np.unique(runs, return_counts=True)
        kept_keys.append(keys[counts >= threshold])
        kept_counts.append(counts[counts >= threshold] * weight)
    keys, counts = np.concatenate(kept_keys), np.concatenate(kept_counts)

    table = np.zeros((int(len(keys) / SLOTS / _FILL) + 1, SLOTS), np.uint16)
    bucket, fingerprint = place(keys, len(table))
    order = np.lexsort((-counts, bucket))  # a full bucket loses its rarest runs
    bucket, entries = bucket[order], (fingerprint | count_codes(counts))[order]
    slot = np.arange(len(bucket)) - np.searchsorted(bucket, bucket)
    table[bucket[slot < SLOTS], slot[slot < SLOTS]] = entries[slot < SLOTS]
    np.save(path, table)
