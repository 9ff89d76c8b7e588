"""Runs one stage in a folder of its own."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import safetensors.torch
import torch
from torch import Tensor

from kanwu.correctors.manifest import VOCABULARY
from kanwu.text.tokens import Vocabulary
from kanwu.train.data.corpus import read_corpus
from kanwu.train.data.examples import Examples
from kanwu.train.data.labels import Batches
from kanwu.train.loop import accelerator, train
from kanwu.train.objectives.decoding import Cache, Decoding
from kanwu.train.objectives.tagging import Tagging
from kanwu.train.progress import say
from kanwu.train.recipe.cleaning import clean
from kanwu.train.recipe.starts import read_checkpoint, starting_point
from kanwu.train.scores import Score
from kanwu.train.settings import AnyStage, CleaningStage, DecoderStage, TaggerStage

_CHECKPOINT = "checkpoint.pt"
_SCORES = "scores.json"
"""Written last, so it marks a stage as done."""
_DRY_RUN_LINES = 200


class Job(NamedTuple):
    """A stage with full paths in its settings, and its folder."""

    stage: AnyStage
    folder: Path

    @property
    def result(self) -> Path:
        cleaning = isinstance(self.stage, CleaningStage)
        return self.folder / ("corpus.txt" if cleaning else "weights.safetensors")

    def scores(self) -> dict[str, Score]:
        return msgspec.json.decode((self.folder / _SCORES).read_bytes(), type=dict[str, Score])

    def run(self, *, dry: bool) -> None:
        machine = accelerator()
        if (self.folder / _SCORES).exists():
            say(f"{self.stage.name}: done already, in {self.folder}")
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        machine.wait_for_everyone()
        match self.stage:
            case TaggerStage():
                self._tag(self.stage)
            case DecoderStage():
                self._decode(self.stage)
            case CleaningStage() if machine.is_main_process:
                corpus = read_corpus(self.stage.text)
                clean(self.stage, corpus[:_DRY_RUN_LINES] if dry else corpus, self.result)
                self._finish({})
        machine.wait_for_everyone()

    def _tag(self, stage: TaggerStage) -> None:
        torch.manual_seed(stage.seed)
        examples = Examples.read(stage)
        tagger, tokens, teacher = starting_point(stage, examples)
        objective = Tagging(stage, tagger, Vocabulary(tokens), teacher)
        batches = Batches(examples, objective.vocabulary, stage.masking)
        scores = train(objective, batches, stage, self.folder / _CHECKPOINT)
        tensors = objective.folded().state_dict() | {"heads": torch.tensor(tagger.heads)}
        self._keep(tensors, tokens, scores)

    def _decode(self, stage: DecoderStage) -> None:
        assert stage.start is not None
        torch.manual_seed(stage.seed)
        tagger, tokens = read_checkpoint(stage.start)
        vocabulary = Vocabulary(tokens)
        objective = Decoding(stage, tagger, vocabulary)
        cache = Cache(stage, Examples.read(stage), vocabulary, objective.lattices)
        scores = train(objective, cache, stage, self.folder / _CHECKPOINT)
        self._keep(objective.decoder.state_dict(), tokens, scores)

    def _keep(
        self, tensors: Mapping[str, Tensor], tokens: Sequence[str], scores: dict[str, Score]
    ) -> None:
        """In full precision: int8 would round away most of what a short stage has learnt."""
        if accelerator().is_main_process:
            stored = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
            safetensors.torch.save_file(stored, self.result)
            (self.folder / VOCABULARY).write_bytes(msgspec.json.encode(tokens))
            self._finish(scores)

    def _finish(self, scores: dict[str, Score]) -> None:
        draft = self.folder / "scores.draft"
        draft.write_bytes(msgspec.json.encode(scores))
        draft.replace(self.folder / _SCORES)
        (self.folder / _CHECKPOINT).unlink(missing_ok=True)
