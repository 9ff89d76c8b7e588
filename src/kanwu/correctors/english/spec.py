"""The manifest's table for the English tagger."""

from typing import Annotated

import msgspec

from kanwu.correctors.spec import ByLevel, Calibration, CorrectorSpec


class EnglishTaggerSpec(CorrectorSpec, frozen=True, kw_only=True, tag="english-tagger"):
    thresholds: ByLevel = ByLevel(cautious=0.9, balanced=0.5, thorough=0.3)
    context: Annotated[int, msgspec.Meta(ge=0, le=1)] = 1
    """Whether the sentence before is read too."""
    native: Calibration = Calibration()
    learner: Calibration = Calibration()
