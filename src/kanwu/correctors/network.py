"""Runs an exported tagger on onnxruntime."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kanwu.correctors.sessions import open_graph
from kanwu.text.edit import Writer
from kanwu.text.tokens import PAD

Floats = NDArray[np.float32]

REPLACE, DELETE, APPEND = range(3)
"""The columns of `Encoded.gate`."""

_PAD_TO = 16
_LEAST_WIDTH = 48
"""Windows and most sentences fit, so that a few of them make one batch."""
_BATCH_TOKENS = 384
"""Enough to repay loading the weights, and few enough that the states stay in the cache."""


class Encoded(NamedTuple):
    """One input, a row for each token, [CLS] and [SEP] included."""

    states: Floats
    gate: Floats
    """The probability of replacing the token, of deleting it, and of adding another after it."""


class Network:
    def __init__(self, folder: Path, name: str) -> None:
        self._encoder = open_graph(folder / f"{name}.onnx")
        self._heads = open_graph(folder / f"{name}.heads.onnx")

    def encode(self, rows: Sequence[Sequence[int]], writer: Writer) -> list[Encoded]:
        encoded: dict[int, Encoded] = {}
        for batch, width in _batches([len(row) for row in rows]):
            ids = np.full((len(batch), width), PAD, np.int64)
            for slot, i in zip(ids, batch, strict=True):
                slot[: len(rows[i])] = rows[i]
            learner = np.full(len(batch), writer == "learner", np.int64)
            states, gate = self._encoder.run(None, {"ids": ids, "learner": learner})
            start = 0
            for i in batch:
                end = start + len(rows[i])
                encoded[i] = Encoded(states[start:end], gate[start:end])
                start = end
        return [encoded[i] for i in range(len(rows))]

    def characters(self, replaced: Floats, appended: Floats) -> tuple[Floats, Floats]:
        """Over the vocabulary: the character at each state of `replaced`, and after `appended`."""
        chars, appends = self._heads.run(None, {"replaced": replaced, "appended": appended})
        return chars, appends


def _batches(lengths: Sequence[int]) -> Iterator[tuple[list[int], int]]:
    """Row numbers and their padded width.

    The width follows from a row's own length, so its arithmetic is the same in any batch.
    """
    widths = [max(-(-length // _PAD_TO) * _PAD_TO, _LEAST_WIDTH) for length in lengths]
    by_width = sorted(range(len(lengths)), key=widths.__getitem__)
    for width, group in groupby(by_width, widths.__getitem__):
        rows = list(group)
        count = -(-sum(lengths[row] for row in rows) // _BATCH_TOKENS)
        for first in range(count):
            yield rows[first::count], width
