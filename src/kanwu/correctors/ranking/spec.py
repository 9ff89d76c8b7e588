"""A ranker's tables in a manifest."""

from typing import Annotated, Literal

from msgspec import Meta

from kanwu.correctors.spec import ByLevel, CorrectorSpec, Member, Part

Share = Annotated[float, Meta(ge=0, le=1)]
Method = Literal["mean", "vote"]


class TreesSpec(Part, frozen=True, tag="trees"):
    """Boosted trees over what the embedded grammar network and n-grams say of each edit."""

    file: str


class CrossEncoderSpec(Part, frozen=True, tag="cross-encoder"):
    network: str
    """The folder, within the model's, that holds the network and its vocabulary."""


class ClassifierSpec(Part, frozen=True):
    network: str
    threshold: Share = 0.5


class RankerSpec(CorrectorSpec, frozen=True, kw_only=True, tag="ranker"):
    """Estimators of F0.5, and how their scores make one order."""

    estimators: Annotated[tuple[TreesSpec | CrossEncoderSpec, ...], Meta(min_length=1)]
    fusion: Method = "mean"
    votes: Annotated[int, Meta(ge=1)] = 1
    """In a vote, how many estimators must pick a candidate for the source to be given up."""
    right: ClassifierSpec | None = None
    """Where it finds the source right, the source is kept."""
    punctuation: ClassifierSpec | None = None
    """A candidate that changes only punctuation wins if this accepts it."""
    enumeration: bool = False
    """Whether the rules for the enumeration comma apply."""
    members: tuple[Member, ...] = (Member(),)
    """The correctors whose outputs are ranked when this is run as a corrector."""
    thresholds: ByLevel = ByLevel(cautious=0.8, balanced=0.5, thorough=0.25)
    """The least probability of an edit, also of one that an earlier stage made."""
