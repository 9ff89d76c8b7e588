"""The manifest's table."""

from kanwu.correctors.spec import CorrectorSpec


class Seq2SeqSpec(CorrectorSpec, frozen=True, kw_only=True, tag="seq2seq"):
    pass
