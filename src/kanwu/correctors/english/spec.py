"""The manifest's table for the English tagger."""

from typing import Annotated

import msgspec

from kanwu.correctors.spec import ByLevel, Calibration, CorrectorSpec


class EnglishTaggerSpec(CorrectorSpec, frozen=True, kw_only=True, tag="english-tagger"):
    thresholds: ByLevel = ByLevel(cautious=0.9, balanced=0.5, thorough=0.3)
    context: Annotated[int, msgspec.Meta(ge=0, le=1)] = 1
    """Whether the sentence before is read too."""
    native: Calibration = Calibration(
        slope=0.6,
        shift=-1.25,
        rules={
            "grammar.agreement": 1.25,
            "grammar.verb-form": 0.75,
            "punctuation.english-comma": -1.0,
            "spelling.apostrophe": 0.5,
            "spelling.case": -0.75,
            "spelling.compound": 0.5,
            "spelling.confusable": 0.5,
        },
    )
    learner: Calibration = Calibration(
        slope=0.45,
        shift=-0.5,
        rules={
            "grammar.agreement": 0.5,
            "missing.article": 0.5,
            "punctuation.english-comma": -1.25,
            "spelling.case": 0.5,
            "spelling.compound": 1.0,
        },
    )
    """Both suit the network of recipes/english.toml. docs/english.md says how they were chosen."""
