"""The kinds of stage that make a ranker. docs/ranking.md explains each setting."""

from typing import Annotated, Literal

from msgspec import Meta

from kanwu.correctors.ranking.spec import Method
from kanwu.errors import KanwuError
from kanwu.train.settings import Amount, Count, Files, Rate, Share, Stage, Training, Whole


class ListsStage(Stage, frozen=True, kw_only=True, tag="n-best"):
    pairs: Files = ()
    every: Count = 1
    labelled: Files = ()
    labels: Files = ()
    outputs: Files = ()
    right: Share = 0.0
    grammar: bool = False
    planted: Whole = 0
    error_rate: Rate = 0.06
    sentences: Count = 1_000_000
    longest: Count = 126
    size: Annotated[int, Meta(ge=2, le=100)] = 10
    seed: int = 0


class RankerStage(Training, frozen=True, kw_only=True, tag="ranker"):
    lists: Files = ()
    task: Literal["quality", "right", "punctuation"] = "quality"
    loss: Literal["squared", "best", "listwise", "centred"] = "squared"
    size: Annotated[int, Meta(ge=2, le=100)] = 10
    fgm: Amount = 0.0
    ema: Annotated[float, Meta(ge=0, lt=1)] = 0.0

    def check(self) -> None:
        if not (self.lists and self.start):
            raise KanwuError(f"stage {self.name} needs `lists`, and an encoder as its `start`")


class TreesStage(Stage, frozen=True, kw_only=True, tag="ranker-trees"):
    lists: Files = ()
    dev: Files = ()
    dev_sentences: Count = 1000
    rounds: Count = 400
    agreement: Annotated[float, Meta(ge=0, le=10)] = 0.0

    def check(self) -> None:
        if not self.lists:
            raise KanwuError(f"stage {self.name} needs `lists`")


class FusionStage(Stage, frozen=True, kw_only=True, tag="fusion"):
    estimators: Files = ()
    fusion: Method = "mean"
    votes: Count = 1
    right: Files = ()
    right_threshold: Share = 0.5
    punctuation: Files = ()
    punctuation_threshold: Share = 0.5
    enumeration: bool = False

    def check(self) -> None:
        if self.votes > len(self.estimators):
            raise KanwuError(f"stage {self.name} needs {self.votes} or more `estimators`")
        if max(len(self.right), len(self.punctuation)) > 1:
            raise KanwuError(f"stage {self.name}: `right` and `punctuation` each name one stage")
