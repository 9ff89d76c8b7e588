"""Runs a cross-encoder: one network that reads a source and a correction together."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kanwu.correctors.manifest import read_vocabulary
from kanwu.correctors.ranking.estimate import Estimate, Poll, Version, patched, undoing
from kanwu.correctors.sessions import open_graph
from kanwu.text.tokens import LONGEST, Vocabulary

GRAPH = "network.onnx"
ROLES = 4
"""A token is of the source or of the correction, and is kept or changed."""


class Row(NamedTuple):
    """[CLS] source [SEP] correction [SEP]. Positions start again at the correction."""

    tokens: NDArray[np.int64]
    """Each token's id, position and role."""
    places: list[list[int]]
    """The tokens of each patch, on both sides. Where a side has none, the one before stands in."""


def encode(vocabulary: Vocabulary, reading: str, version: Version | None) -> Row:
    """The network's input. With no `version`, it is the source alone."""
    rows = [(token, at, 0) for at, token in enumerate(vocabulary.encode(reading))]
    if version is None:
        return Row(np.array(rows), [])
    offset = len(rows) - 1
    ids = vocabulary.encode(patched(reading, version)[:LONGEST])
    tokens = np.array([*rows, *((token, at, 1) for at, token in enumerate(ids) if at)])
    places = []
    for patch, undo in zip(version, undoing(reading, version), strict=True):
        old, new = (range(each.start + 1, each.end + 1) or [each.start] for each in (patch, undo))
        places.append([*old, *(min(offset + at, len(tokens) - 1) for at in new)])
        tokens[places[-1], 2] |= 2
    return Row(tokens, places)


class CrossEncoder:
    def __init__(self, folder: Path, *, alone: bool = False) -> None:
        """With `alone` it reads only the source, as the classifier of right sources does."""
        self._alone = alone
        self._vocabulary = read_vocabulary(folder)
        self._graph = open_graph(folder / GRAPH)

    def estimate(self, reading: str, poll: Poll) -> dict[Version, Estimate]:
        return {version: self._judge(reading, None if self._alone else version) for version in poll}

    def _judge(self, reading: str, version: Version | None) -> Estimate:
        tokens, places = encode(self._vocabulary, reading, version)
        ids, positions, roles = np.ascontiguousarray(tokens.T[:, None])
        inputs = {"ids": ids, "positions": positions, "roles": roles}
        (beliefs,) = self._graph.run(None, inputs)
        return estimate_of(beliefs, places)


def estimate_of(beliefs: NDArray[np.float32], places: Sequence[list[int]]) -> Estimate:
    """From a row's two probabilities at each token: the sentence's at [CLS], and the token's."""
    return Estimate(float(beliefs[0, 0]), [float(beliefs[each, 1].mean()) for each in places])
