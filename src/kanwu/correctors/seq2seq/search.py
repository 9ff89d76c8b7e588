"""Greedy search and beam search. Neither gives an output that stops early or runs on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kanwu.correctors.network import Floats
from kanwu.correctors.seq2seq.cursor import Cursor, Place
from kanwu.correctors.seq2seq.network import Step
from kanwu.correctors.seq2seq.spec import Frame

DRAFT = 24
"""How many tokens of the source greedy search tries in one pass."""


class Written(NamedTuple):
    token: int
    score: float
    """Its log-probability."""
    at: int
    """Where in the source the decoder was."""


Output = tuple[Written, ...]
"""It ends with the end token."""
_Hypothesis = tuple[Output, Cursor]


def total(output: Output) -> float:
    return sum(written.score for written in output)


def greedy(
    step: Step, source: Sequence[int], frame: Frame, keep_bias: float = 0.0, draft: int = DRAFT
) -> list[Output]:
    """One output, or none if it runs on.

    The source is the draft of the output: one pass checks many tokens, and the search goes on
    from the first that the decoder would not have written.
    """
    cursor, pending, cache = Cursor.before(source), list(frame.start), None
    whole = [*source, frame.end]
    output: list[Written] = []
    while len(output) <= _limit(source):
        first = cursor.place.at
        tried = whole[first : first + draft]
        ahead = [Place(first + i, 0) for i in range(1, len(tried))]
        places = [cursor.place] * len(pending) + ahead
        scores, cache = step([pending + tried[:-1]], [places], cache)
        for at, (copy, row) in enumerate(zip(tried, scores[0, -len(tried) :], strict=True), first):
            token = _choice(row, copy, keep_bias)
            if token == frame.end and not _may_end(source, at):
                token = copy
            output.append(Written(token, float(row[token]), at))
            if token == frame.end and _may_end(source, at):
                return [tuple(output)]
            cursor = cursor.after(token)
            if token != copy:
                break
        pending, cache = [token], cache[:, : len(frame.start) + len(output) - 1]
    return []


def beam(step: Step, source: Sequence[int], frame: Frame, width: int) -> list[Output]:
    """Up to `width` outputs, the likeliest first."""
    live: list[_Hypothesis] = [((), Cursor.before(source))]
    ended: list[Output] = []
    tokens, sums, cache = [list(frame.start)], np.zeros(1, np.float32), None
    least = -np.inf
    for _ in range(_limit(source) + 1):
        places = [[cursor.place] * len(tokens[0]) for _, cursor in live]
        scores, cache = step(tokens, places, cache)
        rows = scores[:, -1]
        for (output, cursor), row in zip(live, rows, strict=True):
            if _may_end(source, at := cursor.place.at):
                ended.append((*output, Written(frame.end, float(row[frame.end]), at)))
                ended = sorted(ended, key=total, reverse=True)[:width]
                least = total(ended[-1]) if len(ended) == width else least
        reached = sums[:, None] + rows
        reached[:, frame.end] = -np.inf
        flat = reached.ravel()
        best = np.argpartition(flat, -min(width, flat.size))[-width:]
        best = best[flat[best] > least]
        if not best.size:
            break
        parents, chosen = np.unravel_index(best, reached.shape)
        live = [
            _grown(live[parent], token, float(rows[parent, token]))
            for parent, token in zip(parents.tolist(), chosen.tolist(), strict=True)
        ]
        tokens, sums, cache = chosen[:, None].tolist(), flat[best], cache[parents]
    return ended


def _grown(parent: _Hypothesis, token: int, score: float) -> _Hypothesis:
    output, cursor = parent
    return (*output, Written(token, score, cursor.place.at)), cursor.after(token)


def _choice(scores: Floats, copy: int, keep_bias: float) -> int:
    biased = scores.copy()
    biased[copy] += keep_bias
    return int(biased.argmax())


def _may_end(source: Sequence[int], at: int) -> bool:
    """Only the very last token may be left out."""
    return at >= len(source) - 1


def _limit(source: Sequence[int]) -> int:
    return len(source) + 8 + len(source) // 4
