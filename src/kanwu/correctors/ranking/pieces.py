"""Estimates a text that is too long for a network, piece by piece."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import fsum, prod

from kanwu.correctors.ranking.estimate import SOURCE, Estimate, Estimator, Patch, Poll, Version
from kanwu.correctors.ranking.expectation import RECALL_WEIGHT
from kanwu.text.tokens import LONGEST

_PIECE = 100
"""Less than fits, which leaves room for what a correction adds."""
_CUTS = re.compile(".*[。！？]”?"), re.compile(".*[，；：]"), re.compile(".*")


class Piecewise:
    def __init__(self, estimator: Estimator) -> None:
        self._estimator = estimator

    def estimate(self, reading: str, poll: Poll) -> dict[Version, Estimate]:
        if len(reading) <= LONGEST:
            return self._estimator.estimate(reading, poll)
        bounds = list(pairwise(_cuts(reading)))
        parts = {version: _parts(version, bounds) for version in poll}
        found = []
        for at, (start, end) in enumerate(bounds):
            votes = Counter({SOURCE: poll[SOURCE]})
            for version in poll:
                if part := parts[version].get(at):
                    votes[part] += poll[version]
            found.append(self._estimator.estimate(reading[start:end], votes))
        return {version: _joined(found, parts[version]) for version in poll}


def _cuts(reading: str) -> list[int]:
    """After a sentence where one ends in time, or else after a clause."""
    cuts = [0]
    while len(reading) - cuts[-1] > _PIECE:
        matches = (cut.match(reading, cuts[-1], cuts[-1] + _PIECE) for cut in _CUTS)
        cuts.append(next(filter(None, matches)).end())
    return [*cuts, len(reading)]


def _parts(version: Version, bounds: Sequence[tuple[int, int]]) -> dict[int, Version]:
    """The patches of each piece that has any. One that crosses a cut goes where its middle is."""
    parts: defaultdict[int, Version] = defaultdict(tuple)
    for start, end, replacement in version:
        at = bisect_right(bounds, (start + end) // 2, key=lambda bound: bound[0]) - 1
        first, last = bounds[at]
        parts[at] += (Patch(max(start, first) - first, min(end, last) - first, replacement),)
    return parts


def _joined(pieces: Sequence[dict[Version, Estimate]], parts: dict[int, Version]) -> Estimate:
    """A piece weighs by its edits. One that is left alone weighs by the error that it may have."""
    rights = [piece[SOURCE].score for at, piece in enumerate(pieces) if at not in parts]
    if not parts:
        return Estimate(prod(rights), [])
    own = [pieces[at][part] for at, part in parts.items()]
    probabilities = [each for estimate in own for each in estimate.probabilities]
    missed = RECALL_WEIGHT / (1 + RECALL_WEIGHT) * fsum(1 - right for right in rights)
    total = fsum(score * len(edits) for score, edits in own)
    return Estimate(total / (len(probabilities) + missed), probabilities)
