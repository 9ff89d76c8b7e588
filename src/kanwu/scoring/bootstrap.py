"""How far an F0.5 could move on another sample of documents: the percentile bootstrap."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kanwu.scoring.counts import Counts

SAMPLES = 1000

Interval = tuple[float, float]


def interval(parts: Sequence[Counts]) -> Interval:
    """The middle 95% of F0.5, when the parts are drawn again with replacement."""
    return _middle(_resampled(parts))


def gain_interval(parts: Sequence[Counts], baseline: Sequence[Counts]) -> Interval:
    """The same for one system's gain over another, with the same draws for both."""
    if len(parts) != len(baseline):
        raise ValueError("both systems must be scored on the same documents")
    return _middle(_resampled(parts) - _resampled(baseline))


def _resampled(parts: Sequence[Counts]) -> NDArray[np.float64]:
    table = np.array([(each.tp, each.fp, each.fn) for each in parts])
    random = np.random.default_rng(0)
    draws = (random.integers(len(parts), size=len(parts)) for _ in range(SAMPLES))
    totals = (np.bincount(draw, minlength=len(parts)) @ table for draw in draws)
    return np.array([Counts(*total).f(0.5) for total in totals])


def _middle(values: NDArray[np.float64]) -> Interval:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
