"""English with one space for each run of white space, so that hard wraps make no difference."""

import re
from bisect import bisect_right
from functools import cached_property

SPACE = re.compile(r"\s+")
_RUN = re.compile(r"\s{2,}")


class Flowed:
    def __init__(self, original: str) -> None:
        self._original = original
        self.text = SPACE.sub(" ", original)

    def origin(self, at: int) -> int:
        """Where the character at `at` of `text` starts in the original."""
        joints, shifts = self._shifts
        return at + shifts[bisect_right(joints, at)]

    @cached_property
    def _shifts(self) -> tuple[list[int], list[int]]:
        joints, shifts = [], [0]
        for run in _RUN.finditer(self._original):
            joints.append(run.start() - shifts[-1] + 1)
            shifts.append(shifts[-1] + len(run[0]) - 1)
        return joints, shifts
