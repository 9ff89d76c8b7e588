"""MaxMatch, the M² score of the CoNLL shared tasks (Dahlmeier and Ng 2012).

An output can be cut into edits in many ways. The way counts that matches most of an annotator's.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count

from rapidfuzz.distance import Indel, Levenshtein

from kanwu.errors import KanwuError
from kanwu.scoring.blocks import Block, Mark
from kanwu.scoring.comparison import Comparison, by_document
from kanwu.scoring.counts import Counts

MAX_TOKENS = 5_000
MAX_NODES = 50_000
_UNCHANGED = 2
"""The most unchanged words that one edit may take in."""
_BETWEEN = _UNCHANGED + 1
"""A path's state between edits. Inside one, its state is the unchanged words taken in so far."""

_Node = tuple[int, int]
"""A place in the source and a place in the output."""
_Cost = tuple[int, int, int]
"""Minus the annotator's edits that are matched, then the other steps, then the other edits."""


def max_match(references: Sequence[Block], outputs: Sequence[Sequence[str]]) -> Comparison:
    """Of several annotators, the one counts who is best for the running total."""
    total = Counts()
    chosen = []
    for block, output in zip(references, outputs, strict=True):
        lattice = _Lattice(block.tokens, output)
        tried = map(lattice.counts, block.versions)
        chosen.append(max(tried, key=lambda counts: _merit(total + counts), default=Counts()))
        total += chosen[-1]
    return Comparison(by_document(references, chosen), {})


def _merit(counts: Counts) -> tuple[float, ...]:
    return counts.f(0.5) if counts != Counts() else 1.0, counts.tp, -4 * counts.fp - counts.fn


class _Lattice:
    """Every cheapest alignment, both where a replacement costs one step and where it costs two."""

    def __init__(self, source: Sequence[str], output: Sequence[str]) -> None:
        self._source, self._output = source, list(output)
        self._steps: defaultdict[_Node, set[_Node]] = defaultdict(set)
        self._end = len(source), len(output)
        if max(self._end) > MAX_TOKENS:
            raise self._too_long()
        letters: defaultdict[str, str] = defaultdict(map(chr, count(1)).__next__)
        self._old, self._new = (
            "".join(letters[word] for word in each) for each in (source, output)
        )
        if self._old != self._new:
            self._trace(Levenshtein.distance, 1)
            self._trace(Indel.distance, 2)

    def _too_long(self) -> KanwuError:
        return KanwuError(
            f"the text that starts {' '.join(self._source[:6])!r}, or its correction, is too long"
            " for MaxMatch: give one sentence a line"
        )

    def _trace(self, distance: Callable[[str, str], int], replacing: int) -> None:
        cost = cache(lambda node: distance(self._old[: node[0]], self._new[: node[1]]))
        waiting, seen = [self._end], {self._end}
        while waiting:
            i, j = node = waiting.pop()
            for before in (i - 1, j - 1), (i - 1, j), (i, j - 1):
                if min(before) < 0:
                    continue
                price = replacing if before == (i - 1, j - 1) else 1
                if cost(before) + price * (not self._keeps(before, node)) == cost(node):
                    self._steps[before].add(node)
                    if before not in seen:
                        seen.add(before)
                        waiting.append(before)
            if len(seen) > MAX_NODES:
                raise self._too_long()

    def _keeps(self, node: _Node, after: _Node) -> bool:
        i, j = node
        return after == (i + 1, j + 1) and self._old[i] == self._new[j]

    def counts(self, wanted: Sequence[Mark]) -> Counts:
        """The cheapest path's counts."""
        starting: defaultdict[int, list[Mark]] = defaultdict(list)
        for mark in wanted:
            starting[mark.start].append(mark)
        # A path also holds the insertions matched at this place, so that none counts twice.
        best: defaultdict[_Node, dict[tuple[int, frozenset[Mark]], _Cost]] = defaultdict(dict)
        best[0, 0][_BETWEEN, frozenset()] = 0, 0, 0

        def reach(node: _Node, state: int, used: frozenset[Mark], cost: _Cost) -> None:
            best[node][state, used] = min(cost, best[node].get((state, used), cost))

        for node in sorted(self._steps):
            matches = list(self._matches(node, starting[node[0]]))
            for (state, used), (missed, steps, edits) in best[node].items():
                for after, mark in matches:
                    if mark not in used:
                        still = used | {mark} if mark.start == mark.end else frozenset()
                        reach(after, _BETWEEN, still, (missed - 1, steps, edits))
                for after in self._steps[node]:
                    still = used if after[0] == node[0] else frozenset()
                    if self._keeps(node, after):
                        reach(after, min(state + 1, _BETWEEN), still, (missed, steps + 1, edits))
                    elif state == _BETWEEN:
                        reach(after, 0, still, (missed, steps + 1, edits + 1))
                    else:
                        reach(after, state, still, (missed, steps + 1, edits))
        missed, _, edits = min(best[self._end].values(), default=(0, 0, 0))
        return Counts(-missed, edits, len(wanted) + missed)

    def _matches(self, node: _Node, marks: Sequence[Mark]) -> Iterator[tuple[_Node, Mark]]:
        """The annotator's edits that the output makes from `node`, each with where it ends."""
        for mark in marks:
            for words in map(str.split, mark.choices):
                end = mark.end, node[1] + len(words)
                changes = words != list(self._source[mark.start : mark.end])
                if changes and words == self._output[node[1] : end[1]] and self._joins(node, end):
                    yield end, mark

    def _joins(self, start: _Node, end: _Node) -> bool:
        """Whether one edit can lead from `start` to `end`."""
        front = {(start, 0)}
        while front:
            front = {
                (after, unchanged)
                for node, kept in front
                for after in self._steps.get(node, ())
                if after[0] <= end[0] and after[1] <= end[1]
                if (unchanged := kept + self._keeps(node, after)) <= _UNCHANGED
            }
            if any(node == end for node, _ in front):
                return True
        return False
