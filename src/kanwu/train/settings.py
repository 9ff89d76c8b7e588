"""The kinds of stage in a recipe, and their settings. docs/training.md explains each."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from kanwu.errors import KanwuError
from kanwu.text.edit import Level
from kanwu.train.noise.noiser import MAX_RATE

Count = Annotated[int, Meta(ge=1)]
Whole = Annotated[int, Meta(ge=0)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]
Share = Annotated[float, Meta(ge=0, le=1)]
Rate = Annotated[float, Meta(ge=0, le=MAX_RATE)]
Files = tuple[str, ...]
"""Paths or glob patterns under the data folder, or names of earlier cleaning stages."""


class Stage(
    msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="kind"
):
    name: Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9-]{0,63}$")]
    start: str | None = None
    text: Files = ()

    def check(self) -> None:
        """Find now what would otherwise stop a run hours in."""
        if not any(getattr(self, key, ()) for key in ("text", "pairs", "learner_pairs", "labels")):
            raise KanwuError(f"stage {self.name} has no `text` or `pairs`")


class Training(Stage, frozen=True, kw_only=True):
    """What the loop needs, whatever the network."""

    steps: Count
    learning_rate: Amount
    batch_tokens: Annotated[int, Meta(ge=1, le=1 << 24)] = 1024
    warmup: Share = 0.05
    decay: Share = 0.8
    optimiser: Literal["adamw", "muon"] = "adamw"
    precision: Literal["auto", "bfloat16", "float32"] = "auto"
    seed: int = 0
    int8_step: Share = 0.04

    pairs: Files = ()
    dev: Files = ()
    dev_sentences: Count = 1000
    scorings: Count = 4
    save_seconds: Amount = 300
    workers: Annotated[int, Meta(ge=0, le=256)] = 0


class Planting(Training, frozen=True, kw_only=True):
    """Training on Chinese text with planted errors, mixed with real pairs."""

    learner_pairs: Files = ()
    labelled: Files = ()
    labels: Files = ()
    real: Share = 0.25
    exclude: Files = ()
    noise: Literal["rules", "learner", "crs", "mask"] = "rules"
    error_rate: Rate = 0.035
    learner_error_rate: Rate = 0.11
    learner: Share = 0.5
    masking: Share = 0.25
    replacements_only: bool = False
    mine_from: Files = ()
    shares_from: Files = ()
    learner_dev: Files = ()


class TaggerStage(Planting, frozen=True, kw_only=True, tag="tagger"):
    teacher: str | None = None
    width: Annotated[int, Meta(ge=64, le=8192, multiple_of=64)] = 384
    depth: Annotated[int, Meta(ge=1, le=128)] = 6
    vocabulary: Annotated[int, Meta(ge=64)] = 8192
    detection: Amount = 1.0
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.0
    sounds: bool = False
    frozen_layers: Whole = 0
    char_share: Annotated[float, Meta(gt=0, le=1)] = 0.1


class DecoderStage(Planting, frozen=True, kw_only=True, tag="decoder"):
    k: Annotated[int, Meta(ge=2, le=32)] = 4
    t: Share = 0.25
    cached_tokens: Count = 500_000

    def check(self) -> None:
        if self.start is None:
            raise KanwuError(f"stage {self.name} needs a tagger as its `start`")
        super().check()


class CleaningStage(Stage, frozen=True, kw_only=True, tag="cleaning"):
    level: Level = "cautious"
