"""The manifest's table."""

from kanwu.correctors.spec import CorrectorSpec


class RankerSpec(CorrectorSpec, frozen=True, kw_only=True, tag="ranker"):
    pass
