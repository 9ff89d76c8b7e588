"""Where in the source a decoder is, worked out from what it has written."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Skipping one or two tokens of the source is cheaper than writing a new one. A longer skip needs
# more copied tokens after it to be believed.
_INSERT, _REPLACE, _SKIP, _SKIP_EACH = 20, 21, 11, 3


class Place(NamedTuple):
    at: int
    """The position of the next token to copy."""
    lag: int
    """How many tokens have been written since `at` last moved."""


class Cursor(NamedTuple):
    """The best end of an alignment between the output so far and a start of the source."""

    source: NDArray[np.int64]
    costs: NDArray[np.int64]
    """Of the cheapest alignment with each start."""
    place: Place

    @classmethod
    def before(cls, source: Sequence[int]) -> Cursor:
        costs = np.full(len(source) + 1, 1 << 30)
        costs[0] = 0
        return cls(np.array(source, np.int64), costs, Place(0, 0))

    def after(self, token: int) -> Cursor:
        """Copying the next token always moves on by one."""
        old = self.costs[:-1]
        ramp = _SKIP_EACH * np.arange(len(old))
        reached = np.minimum(old, np.minimum.accumulate(old - ramp) + ramp + _SKIP)
        costs = self.costs + _INSERT
        costs[1:] = np.minimum(costs[1:], np.where(self.source == token, reached, old + _REPLACE))
        at = int(costs.argmin())
        lag = self.place.lag + 1 if at == self.place.at else 0
        return Cursor(self.source, costs, Place(at, lag))


def places(source: Sequence[int], output: Iterable[int]) -> Iterator[Place]:
    """The place before each token of `output`, and after the last."""
    cursor = Cursor.before(source)
    yield cursor.place
    for token in output:
        cursor = cursor.after(token)
        yield cursor.place
