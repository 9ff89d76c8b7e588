"""The manifest's table."""

from kanwu.correctors.spec import CorrectorSpec


class EnglishTaggerSpec(CorrectorSpec, frozen=True, kw_only=True, tag="english-tagger"):
    pass
