"""The manifest's table for the English tagger."""

from typing import Annotated

import msgspec

from kanwu.correctors.spec import ByLevel, CorrectorSpec, Part


class Calibration(Part, frozen=True):
    """From the network's log-odds of an edit to the log-odds that the edit is right."""

    slope: float = 1.0
    shift: float = 0.0
    rules: dict[str, float] = msgspec.field(default_factory=dict)
    """A further shift for some rules."""


class EnglishTaggerSpec(CorrectorSpec, frozen=True, kw_only=True, tag="english-tagger"):
    thresholds: ByLevel = ByLevel(cautious=0.9, balanced=0.5, thorough=0.3)
    context: Annotated[int, msgspec.Meta(ge=0, le=1)] = 1
    """Whether the sentence before is read too."""
    native: Calibration = Calibration()
    learner: Calibration = Calibration()
