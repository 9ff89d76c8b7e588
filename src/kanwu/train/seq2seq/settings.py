"""The settings of a stage that trains an encoder-decoder. docs/seq2seq.md explains each."""

from typing import Annotated, Literal

from msgspec import Meta

from kanwu.correctors.seq2seq.spec import Architecture, Neighbours
from kanwu.errors import KanwuError
from kanwu.train.settings import Planting, Share, Whole


class Seq2SeqStage(Planting, frozen=True, kw_only=True, tag="seq2seq"):
    language: Literal["zh", "en"] = "zh"
    decoder_layers: Annotated[int, Meta(ge=1, le=128)] = 2
    prompt: str = ""
    architecture: Architecture = "baseline"
    before: Neighbours = 0
    after: Neighbours = 0
    unchanged: Share = 1.0
    head_tokens: Whole = 0
    frozen_vocabulary: bool = False
    frozen_layers: Whole = 0
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.0

    def check(self) -> None:
        if self.start is None:
            raise KanwuError(f"stage {self.name} needs a `start`: a tagger, or a BART or T5 model")
        if self.language == "en" and not self.pairs:
            raise KanwuError(f"stage {self.name} has no `pairs`")
        if self.architecture != "baseline" and self.language != "en":
            raise KanwuError(f"stage {self.name}: only an English model reads its neighbours")
        if self.architecture != "baseline" and not self.before + self.after:
            raise KanwuError(f"stage {self.name}: {self.architecture} needs `before` or `after`")
        super().check()
