"""Reads one pass of Seq2Edit's tags as changes."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from kanwu.correctors.corrector import Change
from kanwu.correctors.grammar.spec import Seq2EditSpec
from kanwu.correctors.messages import GRAMMAR
from kanwu.correctors.network import APPEND, DELETE, REPLACE, Encoded, Floats
from kanwu.text.chars import is_han
from kanwu.text.edit import Writer
from kanwu.text.tokens import Vocabulary

MOVE = 3
"""The column of the gate that a spelling tagger lacks."""
FARTHEST = 16
"""How many tokens a word may move."""

_MARKS = "，、。？"


class Editor(Protocol):
    """The network, exported or in training."""

    def encode(self, rows: Sequence[Sequence[int]], writer: Writer) -> list[Encoded]: ...

    def characters(self, replaced: Floats, appended: Floats) -> tuple[Floats, Floats]:
        """As a tagger's; the second goes on past the vocabulary, into the phrases."""

    def destinations(self, moving: Floats, states: Floats, distances: NDArray[np.int64]) -> Floats:
        """For each row of `moving`, the probability of going after each row of `states`."""


def is_editable(text: str) -> bool:
    return all(is_han(char) or char in _MARKS for char in text)


class Tags:
    def __init__(self, spec: Seq2EditSpec, vocabulary: Vocabulary, editor: Editor) -> None:
        self._spec = spec
        self._vocabulary = vocabulary
        self._editor = editor
        self._texts = [*vocabulary.tokens, *spec.phrases]
        self._writable = np.array([is_editable(text) for text in self._texts])

    def read(self, readings: Sequence[str], writer: Writer) -> list[Encoded]:
        return self._editor.encode([self._vocabulary.encode(each) for each in readings], writer)

    def changes(self, reading: str, encoded: Encoded) -> list[Change]:
        """Sorted and apart. Neighbouring tags make one change, as sure as the weakest."""
        gate = encoded.gate[:-1]
        wrong = gate[:, [REPLACE, DELETE, MOVE]].sum(1)
        if max(wrong.max(), gate[:, APPEND].max()) < self._spec.least_error:
            return []
        keeping = np.repeat(1 - wrong[:, None], gate.shape[1], 1)
        keeping[:, APPEND] = 1 - gate[:, APPEND]
        chosen = gate > keeping + self._spec.keep_bias
        best = np.where(np.arange(gate.shape[1]) == APPEND, 0, gate).argmax(1)
        tagged = [row for row in range(1, len(gate)) if chosen[row, best[row]]]
        rows = {op: [row for row in tagged if best[row] == op] for op in (REPLACE, DELETE, MOVE)}
        rows[APPEND] = np.flatnonzero(chosen[:, APPEND]).tolist()
        steps = [Change(row - 1, row, "", float(gate[row, DELETE])) for row in rows[DELETE]]
        steps += self._written(reading, encoded, rows[REPLACE], rows[APPEND])
        known = (step for step in steps if self._known(reading[step.start : step.end]))
        return apart([*_joined(sorted(known)), *self._moves(reading, encoded, rows[MOVE])])

    def _known(self, text: str) -> bool:
        return is_editable(text) and all(char in self._vocabulary.index for char in text)

    def _written(
        self, reading: str, encoded: Encoded, replaced: list[int], appended: list[int]
    ) -> Iterator[Change]:
        if not (replaced or appended):
            return
        states, gate = encoded[:2]
        chars, appends = self._editor.characters(states[replaced], states[appended])
        for row, odds in zip(replaced, chars, strict=True):
            odds[self._vocabulary.index.get(reading[row - 1], 0)] = 0
            yield self._likeliest(row - 1, row, odds * gate[row, REPLACE] / (odds.sum() + 1e-9))
        for row, odds in zip(appended, appends, strict=True):
            yield self._likeliest(row, row, odds * gate[row, APPEND])

    def _likeliest(self, start: int, end: int, probabilities: Floats) -> Change:
        allowed = np.where(self._writable[: len(probabilities)], probabilities, -1)
        return Change(start, end, self._texts[allowed.argmax()], float(allowed.max()))

    def _moves(self, reading: str, encoded: Encoded, rows: list[int]) -> Iterator[Change]:
        states = encoded.states[:-1]
        for _, numbered in groupby(enumerate(rows), lambda each: each[1] - each[0]):
            run = [row for _, row in numbered]
            start, end = run[0] - 1, run[-1]
            distances = np.arange(len(states)) - np.array(run)[:, None]
            odds = self._editor.destinations(states[run], states, distances).mean(0)
            odds[start : end + 1] = 0
            to = int(odds.argmax())
            confidence = float(odds[to] * encoded.gate[run, MOVE].mean())
            first, cut, last = (to, start, end) if to < start else (start, end, to)
            if confidence and reading[first:last] != reading[cut:last] + reading[first:cut]:
                yield Change(first, last, reading[cut:last] + reading[first:cut], confidence)


def _joined(steps: list[Change]) -> Iterator[Change]:
    run: list[Change] = []
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        run.append(step)
        if not following or following.start > step.end:
            replacement = "".join(each.replacement for each in run)
            yield Change(run[0].start, step.end, replacement, min(s.confidence for s in run))
            run = []


def apart(changes: list[Change]) -> list[Change]:
    """Sorted. Of changes that meet, the surest stays."""
    kept: list[Change] = []
    for change in sorted(changes, key=lambda each: -each.confidence):
        if all(change.end < other.start or other.end < change.start for other in kept):
            kept.append(change._replace(rule=GRAMMAR))
    return sorted(kept)
