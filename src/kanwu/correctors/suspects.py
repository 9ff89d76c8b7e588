"""Reads taggers' heads at the positions that look wrong, and lists the edits they point to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from kanwu.correctors.network import APPEND, DELETE, REPLACE, Encoded, Floats, Network
from kanwu.text.chars import is_han
from kanwu.text.likeness import shape_likeness, sound_likeness
from kanwu.text.tokens import Vocabulary

_UNLIKE = 0.2
"""Multiplies the odds of a replacement that neither sounds nor looks like what was written."""
_LEAST_GATE = 0.02
_LEAST_PROBABILITY = 0.01
_RIVALS = 2
_MARGIN = 3
LONGEST_RUN = 4


def weigh(probability: float, factor: float) -> float:
    """`probability` with its odds multiplied by `factor`."""
    return probability * factor / (1 + probability * (factor - 1))


def weigh_by_likeness(probability: float, written: str, meant: str) -> float:
    alike = sound_likeness(written, meant) >= 0.6 or shape_likeness(written, meant) >= 0.5
    return probability if alike else weigh(probability, _UNLIKE)


class Window(NamedTuple):
    """A stretch of a sentence, and each network's rows for it, with one more row at each end."""

    reading: str
    start: int
    end: int
    encoded: Sequence[Encoded]

    @property
    def text(self) -> str:
        return self.reading[self.start : self.end]

    def with_rows(self, encoded: Encoded) -> Window:
        return self._replace(encoded=[*self.encoded, encoded])

    def part(self, start: int, end: int) -> Window:
        rows = slice(start - self.start, end - self.start + 2)
        parts = [Encoded(states[rows], gate[rows]) for states, gate in self.encoded]
        return Window(self.reading, start, end, parts)


class Belief(NamedTuple):
    """One network's view of one step of an edit."""

    probability: float
    gate: float
    """That the step's kind of operation is needed here."""
    share: float
    """That the character is this one, if the operation is needed."""


class Reread(NamedTuple):
    """The tagger's gate on reading the edit as made."""

    nearby: float
    """That something is still wrong at the edit or beside it."""
    undo: float
    """That the edit itself is wrong."""


@dataclass(slots=True)
class Candidate:
    """A possible edit to `reading`. For an edit of several steps, beliefs are the weakest's."""

    reading: str
    start: int
    end: int
    replacement: str
    probability: float
    """The networks' mix, weighted by likeness."""
    beliefs: Sequence[Belief]
    unrest: float = 0.0
    """How much else in the window looks wrong, as it does in jargon or classical Chinese."""
    enclosed: float = 0.0
    """The probability of the likeliest longer edit that this one is a part of."""
    reread: Reread | None = None

    @property
    def original(self) -> str:
        return self.reading[self.start : self.end]

    @property
    def fixed(self) -> str:
        return self.reading[: self.start] + self.replacement + self.reading[self.end :]

    def is_part_of(self, other: Candidate) -> bool:
        shorter = self.end - self.start < other.end - other.start
        return shorter and other.start <= self.start < self.end <= other.end


class Suspects:
    """Finds candidates with `networks`, mixing their probabilities in the given `shares`."""

    def __init__(
        self, vocabulary: Vocabulary, networks: Sequence[Network], shares: Sequence[float]
    ) -> None:
        self._vocabulary = vocabulary
        self._networks = networks
        self._shares = np.array(shares, np.float32)[:, None]
        self._han = np.array([is_han(token) for token in vocabulary.tokens])

    def candidates(self, window: Window) -> list[Candidate]:
        gates = np.stack([encoded.gate for encoded in window.encoded])
        steps = sorted(self._steps(window, gates), key=lambda step: step.start)
        found = _pooled(c for c in (*steps, *_runs(steps)) if c.probability >= _LEAST_PROBABILITY)
        doubts = gates[-1, :-1].max(1) if found else gates
        for candidate in found:
            near = doubts[
                max(candidate.start - window.start - 1, 0) : candidate.end - window.start + 3
            ]
            wholes = (other.probability for other in found if candidate.is_part_of(other))
            candidate.enclosed = max(wholes, default=0.0)
            candidate.unrest = float(doubts.sum() - near.sum()) / max(len(doubts) - len(near), 1)
        return found

    def _steps(self, window: Window, gates: Floats) -> Iterator[Candidate]:
        """Candidates of one character. Row `r` is the token before position `window.start + r`."""
        reading, offset = window.reading, window.start
        rows: tuple[list[int], ...] = [], [], []
        for row, operation in np.argwhere(gates.max(0)[:-1] >= _LEAST_GATE).tolist():
            if self._editable(window, row, operation):
                rows[operation].append(row)
        for row in rows[DELETE]:
            gate = gates[:, row, DELETE, None]
            beliefs = [Belief(p, p, 1.0) for p in gate[:, 0].tolist()]
            mixed = float((gate * self._shares).sum())
            yield Candidate(reading, offset + row - 1, offset + row, "", mixed, beliefs)
        if not (rows[REPLACE] or rows[APPEND]):
            return
        heads = [
            network.characters(encoded.states[rows[REPLACE]], encoded.states[rows[APPEND]])
            for network, encoded in zip(self._networks, window.encoded, strict=True)
        ]
        for head, operation in enumerate((REPLACE, APPEND)):
            for i, row in enumerate(rows[operation]):
                chars = np.stack([outputs[head][i] for outputs in heads])
                start = offset + row - (operation == REPLACE)
                yield from self._choices(reading, start, offset + row, gates[:, row], chars)

    def _editable(self, window: Window, row: int, operation: int) -> bool:
        """Only Chinese characters that the networks know change, and none at a cut edge."""
        reading, at = window.reading, window.start + row
        if (window.start > 0 and row <= _MARGIN) or window.end - _MARGIN < at <= window.end < len(
            reading
        ):
            return False
        if operation == APPEND:
            return any(map(is_han, reading[max(at - 1, 0) : at + 1]))
        return row > 0 and is_han(reading[at - 1]) and reading[at - 1] in self._vocabulary.index

    def _choices(
        self, reading: str, start: int, end: int, gates: Floats, chars: Floats
    ) -> list[Candidate]:
        """The best characters to put at `start:end`, from each network's row of `chars`."""
        written = reading[start:end]
        if written:
            gate, needed = gates[:, REPLACE], 1 - gates[:, DELETE]
        else:
            gate = needed = gates[:, APPEND]
        probabilities = chars * needed[:, None]
        mixed = (probabilities * self._shares).sum(0)
        found = []
        for token in np.flatnonzero((mixed >= _LEAST_PROBABILITY) & self._han).tolist():
            char = self._vocabulary.tokens[token]
            if char != written:
                probability = float(mixed[token])
                if written:
                    probability = weigh_by_likeness(probability, written, char)
                    share = chars[:, token] / (1.0001 - chars[:, self._vocabulary.index[written]])
                else:
                    share = chars[:, token]
                views = zip(
                    probabilities[:, token].tolist(), gate.tolist(), share.tolist(), strict=True
                )
                beliefs = [Belief(*view) for view in views]
                found.append(Candidate(reading, start, end, char, probability, beliefs))
        return sorted(found, key=lambda candidate: -candidate.probability)[:_RIVALS]


def _runs(steps: list[Candidate]) -> Iterator[Candidate]:
    """Neighbouring steps of a kind as one edit: a wrong word, a swap, a needless word."""
    for replaces in (True, False):
        alike = [step for step in steps if step.original and bool(step.replacement) == replaces]
        at = {start: list(rivals) for start, rivals in groupby(alike, lambda step: step.start)}
        runs = [[step] for step in alike]
        for _ in range(LONGEST_RUN - 1):
            runs = [[*run, step] for run in runs for step in at.get(run[-1].end, ())]
            yield from map(_joined, runs)


def _joined(steps: list[Candidate]) -> Candidate:
    first = steps[0]
    beliefs = [min(views) for views in zip(*(step.beliefs for step in steps), strict=True)]
    replacement = "".join(step.replacement for step in steps)
    joined = Candidate(first.reading, first.start, steps[-1].end, replacement, 0.0, beliefs)
    joined.probability = min(step.probability for step in steps)
    if sorted(replacement) == sorted(joined.original):  # a swap owes nothing to likeness
        joined.probability = sum(belief.probability for belief in beliefs) / len(beliefs)
    return joined


def _pooled(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Edits with the same result as one: belief is split between the halves of a repeat."""
    by_result: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda each: -each.probability):
        best = by_result.setdefault(candidate.fixed, candidate)
        if best is not candidate:
            best.probability = min(best.probability + candidate.probability, 1)
            best.beliefs = [
                Belief(min(a.probability + b.probability, 1), min(a.gate + b.gate, 1), a.share)
                for a, b in zip(best.beliefs, candidate.beliefs, strict=True)
            ]
    return list(by_result.values())
