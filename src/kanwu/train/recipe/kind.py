"""What a recipe needs to know of a kind of stage."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import safetensors.torch
from torch import Tensor

from kanwu.correctors.manifest import VOCABULARY
from kanwu.train.loop import accelerator
from kanwu.train.scores import Score
from kanwu.train.settings import Stage

WEIGHTS = "weights.safetensors"


class Job[S: Stage](NamedTuple):
    """A stage with full paths in its settings, and its own folder."""

    stage: S
    folder: Path
    dry: bool = False

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.pt"

    @property
    def weights(self) -> Path:
        return self.folder / WEIGHTS

    def keep(self, tensors: Mapping[str, Tensor], tokens: Sequence[str] = ()) -> None:
        """In full precision: int8 would round away most of what a short stage has learnt."""
        if accelerator().is_main_process:
            stored = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
            safetensors.torch.save_file(stored, self.weights)
            if tokens:
                (self.folder / VOCABULARY).write_bytes(msgspec.json.encode(tokens))


class Kind[S: Stage](NamedTuple):
    settings: type[S]
    run: Callable[[Job[S]], dict[str, Score]]
    """Does the stage in every process, leaves `result` in its folder, and returns dev scores."""
    export: Callable[[Job[S], Sequence[Job[Any]], Path], None] | None = None
    """Makes a model folder of a finished job, given all the jobs of its run."""
    dry: Mapping[str, object] = {}
    """Settings that shorten a dry run, beside the loop's own."""
    result: str = WEIGHTS
    """The file that the stage's name stands for in later stages."""
