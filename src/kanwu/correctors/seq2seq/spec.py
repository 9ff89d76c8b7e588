"""The manifest's table."""

from typing import Annotated, Literal

from msgspec import Meta

from kanwu.correctors.spec import ByLevel, CorrectorSpec, Part

Architecture = Literal["baseline", "single-enc", "multi-enc-enc", "multi-enc-dec"]
Neighbours = Annotated[int, Meta(ge=0, le=8)]
MAX_BEAM = 64


class Frame(Part, frozen=True):
    """The token ids that a network expects around a sentence."""

    opening: tuple[int, ...]
    """What the encoder reads first: a start token, a prompt, or both."""
    start: Annotated[tuple[int, ...], Meta(min_length=1)]
    """What the decoder is given before it writes."""
    end: int
    positions: Annotated[int, Meta(ge=32)]
    """The longest input."""


class Seq2SeqSpec(CorrectorSpec, frozen=True, kw_only=True, tag="seq2seq"):
    """An encoder-decoder."""

    frame: Frame
    tokens: Literal["characters", "subwords"]
    architecture: Architecture = "baseline"
    before: Neighbours = 0
    after: Neighbours = 0
    """How many sentences it reads on each side."""
    beam: Annotated[int, Meta(ge=1, le=MAX_BEAM)] = 1
    keep_bias: Annotated[float, Meta(ge=-10, le=10)] = 0.0
    """What greedy search adds to the log-probability of copying the next token."""
    thresholds: ByLevel = ByLevel(cautious=0.9, balanced=0.65, thorough=0.45)
