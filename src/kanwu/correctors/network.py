"""Runs an exported tagger on onnxruntime."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from kanwu.correctors.sessions import current_device, open_graph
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

_graphs: WeakValueDictionary[object, onnxruntime.InferenceSession] = WeakValueDictionary()
_trunks: ContextVar[dict[object, Floats] | None] = ContextVar("trunks", default=None)


class Encoded(NamedTuple):
    """One input, a row for each token, [CLS] and [SEP] included."""

    states: Floats
    gate: Floats
    """The probability of replacing the token, of deleting it, and of adding another after it."""


@contextmanager
def sharing_trunks(shared: bool = True) -> Iterator[None]:
    """In this block and thread, networks with the same lower layers run them once on an input."""
    token = _trunks.set({} if shared else None)
    try:
        yield
    finally:
        _trunks.reset(token)


def _shared_graph(path: Path) -> onnxruntime.InferenceSession:
    key = path, path.exists() and path.stat().st_mtime_ns, current_device()
    return _graphs.get(key) or _graphs.setdefault(key, open_graph(path))


class Network:
    """Three graphs: the lower layers, the upper ones with the gate, and the character heads."""

    def __init__(self, folder: Path, name: str, trunk: str | None = None) -> None:
        """`trunk` names another network, whose lower layers this one goes on from."""
        self._trunk = _shared_graph(folder / f"{trunk or name}.trunk.onnx")
        self._crown = _shared_graph(folder / f"{name}.onnx")
        self._heads = _shared_graph(folder / f"{name}.heads.onnx")

    def encode(self, rows: Sequence[Sequence[int]], writer: Writer) -> list[Encoded]:
        encoded: dict[int, Encoded] = {}
        for batch, width in batches_of([len(row) for row in rows]):
            chosen = [rows[i] for i in batch]
            ids = np.full((len(batch), width), PAD, np.int64)
            for slot, row in zip(ids, chosen, strict=True):
                slot[: len(row)] = row
            states, gate = self._crown.run(None, {"ids": ids, "trunk": self._lower(ids, writer)})
            for i, (start, end) in zip(batch, _spans(map(len, chosen)), strict=True):
                encoded[i] = Encoded(states[start:end], gate[start:end])
        return [encoded[i] for i in range(len(rows))]

    def _lower(self, ids: NDArray[np.int64], writer: Writer) -> Floats:
        def run(ids: NDArray[np.int64]) -> Floats:
            learner = np.full(len(ids), writer == "learner", np.int64)
            states: Floats = self._trunk.run(None, {"ids": ids, "learner": learner})[0]
            return states

        if (known := _trunks.get()) is None:
            return run(ids)
        keys = [(self._trunk, writer, row.tobytes()) for row in ids]
        if unread := [i for i, key in enumerate(keys) if key not in known]:
            states, spans = run(ids[unread]), _spans((ids[unread] != PAD).sum(1))
            known |= {keys[i]: states[a:b] for i, (a, b) in zip(unread, spans, strict=True)}
        return np.concatenate([known[key] for key in keys])

    def characters(self, replaced: Floats, appended: Floats) -> tuple[Floats, Floats]:
        """Over the vocabulary: the character at each state of `replaced`, and after `appended`."""
        chars, appends = self._heads.run(None, {"replaced": replaced, "appended": appended})
        return chars, appends


def _spans(lengths: Iterable[int]) -> Iterator[tuple[int, int]]:
    return pairwise(accumulate(lengths, initial=0))


def batches_of(lengths: Sequence[int]) -> Iterator[tuple[list[int], int]]:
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
