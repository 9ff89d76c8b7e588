"""The manifest's table for Seq2Edit."""

from typing import Annotated

from msgspec import Meta

from kanwu.correctors.spec import ByLevel, Calibration, CorrectorSpec


class Seq2EditSpec(CorrectorSpec, frozen=True, kw_only=True, tag="seq2edit"):
    """A grammar tagger that goes on from the lower layers of a spelling tagger."""

    tagger: str
    """The network whose lower layers and weights it shares."""
    editor: str
    """The stem of its own files."""
    phrases: tuple[str, ...] = ()
    """What it can insert at once, beside single characters."""
    rounds: Annotated[int, Meta(ge=1, le=10)] = 3
    keep_bias: Annotated[float, Meta(ge=-1, le=1)] = -0.55
    """Added to the probability of keeping a token, which any other tag must beat."""
    least_error: Annotated[float, Meta(ge=0, le=1)] = 0.25
    """A sentence is left alone unless some token is this likely to be wrong."""
    thresholds: ByLevel = ByLevel(cautious=0.9, balanced=0.5, thorough=0.35)
    native: Calibration = Calibration(
        slope=0.6,
        shift=-1.9,
        rules={
            "grammar.extra": 0.3,
            "grammar.order": 0.8,
            "grammar.missing": -0.7,
            "grammar.punctuation": -1.1,
        },
    )
    learner: Calibration = Calibration(
        slope=0.8, shift=-0.35, rules={"grammar.missing": 0.35, "grammar.word": -0.65}
    )
    """Both suit the network of recipes/grammar.toml. docs/grammar.md says how they were chosen."""
