"""The tables that every kind of corrector has in a manifest."""

from typing import Annotated, get_args

import msgspec

from kanwu.text.edit import Level, Writer


class Part(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of the manifest."""


class ByLevel(Part, frozen=True):
    cautious: float
    balanced: float
    thorough: float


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
