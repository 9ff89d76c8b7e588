"""The tables that every kind of corrector has in a manifest."""

import math
from typing import Annotated, get_args

import msgspec

from kanwu.text.edit import Level, Writer

_TINY = 1e-6


class Part(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of the manifest."""


class ByLevel(Part, frozen=True):
    cautious: float
    balanced: float
    thorough: float


class Calibration(Part, frozen=True):
    """From a network's log-odds of an edit to the log-odds that the edit is right."""

    slope: float = 1.0
    shift: float = 0.0
    rules: dict[str, float] = msgspec.field(default_factory=dict)
    """A further shift for some rules."""

    def confidence(self, chance: float, rule: str) -> float:
        chance = min(max(chance, _TINY), 1 - _TINY)
        odds = self.slope * math.log(chance / (1 - chance)) + self.shift + self.rules.get(rule, 0)
        return (1 + math.tanh(odds / 2)) / 2


class CorrectorSpec(Part, frozen=True, kw_only=True):
    thresholds: ByLevel = ByLevel(cautious=0.9, balanced=0.65, thorough=0.4)
    """The least confidence of an edit."""


class Member(Part, frozen=True):
    model: str | None = None
    """A folder, relative to this one, or a hub name. None is the embedded model."""
    level: Level | None = None
    writer: Writer | None = None
    """In place of the caller's, as is `level`."""


class Staging(Part, frozen=True, kw_only=True):
    """A stage's name, and the levels at which it runs for each kind of writer."""

    name: Annotated[str, msgspec.Meta(min_length=1)]
    native: tuple[Level, ...] = get_args(Level)
    learner: tuple[Level, ...] = get_args(Level)

    def runs(self, level: Level, writer: Writer) -> bool:
        return level in (self.learner if writer == "learner" else self.native)
