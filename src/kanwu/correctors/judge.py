"""Turns the evidence about a candidate edit into the probability that it is right."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Protocol

import msgspec
import numpy as np
from numpy.typing import NDArray

from kanwu.correctors.evidence import Columns, evidence
from kanwu.correctors.ngrams import Ngrams
from kanwu.correctors.suspects import Candidate
from kanwu.errors import KanwuError

Step = Literal["screen", "confirm", "reread"]
"""After the quick network, after both, and after reading the corrected words again."""

DEPTH = 3


class Judge(Protocol):
    def confidences(self, step: Step, candidates: Sequence[Candidate]) -> list[float]: ...


class PlainJudge:
    """For a model without a fitted judge: the networks' own word, unless the result looks worse."""

    def confidences(self, step: Step, candidates: Sequence[Candidate]) -> list[float]:
        return [
            0.0 if c.reread and c.reread.nearby > c.probability else c.probability
            for c in candidates
        ]


class Trees(msgspec.Struct, forbid_unknown_fields=True):
    """Boosted trees, each complete to `DEPTH` and stored level by level. Past a cut, go right."""

    columns: list[str]
    splits: list[list[int]]
    cuts: list[list[float]]
    leaves: list[list[float]]


class Forest:
    def __init__(self, trees: Trees) -> None:
        self._columns = trees.columns
        self._splits = np.array(trees.splits).ravel()
        self._cuts = np.array(trees.cuts).ravel()
        self._leaves = np.array(trees.leaves)

    def probabilities(self, columns: Columns) -> NDArray[np.float64]:
        rows = np.stack([columns[name] for name in self._columns], 1)
        inner = 2**DEPTH - 1
        trees = np.arange(len(self._leaves))
        nodes = np.zeros((len(rows), len(trees)), np.intp)
        for _ in range(DEPTH):
            at = nodes + trees * inner
            nodes = 2 * nodes + 1 + (np.take_along_axis(rows, self._splits[at], 1) > self._cuts[at])
        odds: NDArray[np.float64] = np.exp(self._leaves[trees, nodes - inner].sum(1))
        return odds / (1 + odds)


class FittedJudge:
    def __init__(self, trees: Mapping[Step, Trees], ngrams: Ngrams) -> None:
        self._forests = {step: Forest(each) for step, each in trees.items()}
        self._ngrams = ngrams

    def confidences(self, step: Step, candidates: Sequence[Candidate]) -> list[float]:
        if not candidates:
            return []
        found = self._forests[step].probabilities(evidence(candidates, self._ngrams))
        return list(map(float, found))


def read_judge(path: Path, tables: Sequence[Path]) -> FittedJudge:
    try:
        trees = msgspec.json.decode(path.read_bytes(), type=dict[Step, Trees])
        return FittedJudge(trees, Ngrams(tables))
    except (OSError, EOFError, ValueError, msgspec.DecodeError) as error:
        raise KanwuError(f"cannot load {path} and its tables: {error}") from error
