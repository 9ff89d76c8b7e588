"""The stages that train the spelling taggers and the global attention decoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from kanwu.correctors.manifest import GlobalAttentionSpec, TaggerSpec, read_vocabulary
from kanwu.errors import KanwuError
from kanwu.text.tokens import Vocabulary
from kanwu.train.data.examples import Examples
from kanwu.train.data.labels import Batches
from kanwu.train.export import export_tagger, write_manifest
from kanwu.train.global_attention import GlobalAttention, export_decoder
from kanwu.train.loop import train
from kanwu.train.objectives.decoding import Cache, Decoding
from kanwu.train.objectives.tagging import Tagging
from kanwu.train.recipe.kind import Job, Kind
from kanwu.train.recipe.starts import read_checkpoint, starting_point
from kanwu.train.scores import Score
from kanwu.train.settings import DecoderStage, TaggerStage
from kanwu.train.weights import Weights


def _tag(job: Job[TaggerStage]) -> dict[str, Score]:
    stage = job.stage
    examples = Examples.read(stage)
    tagger, tokens, teacher = starting_point(stage, examples)
    objective = Tagging(stage, tagger, Vocabulary(tokens), teacher)
    batches = Batches(examples, objective.vocabulary, stage.masking)
    scores = train(objective, batches, stage, job.checkpoint)
    job.keep(objective.folded().state_dict() | {"heads": torch.tensor(tagger.heads)}, tokens)
    return scores


def export_taggers(spec: TaggerSpec, jobs: Sequence[Job[Any]], folder: Path) -> None:
    """`spec` has stages' names for its networks."""
    named = [job for job in jobs if job.stage.name in (spec.tagger, spec.screen)]
    tokens = read_vocabulary(named[0].folder).tokens
    for job in named:
        tagger, own = read_checkpoint(str(job.weights))
        if own != tokens:
            raise KanwuError(f"{spec.tagger} and {spec.screen} differ in vocabulary")
        export_tagger(Weights.of(tagger, job.stage.int8_step), folder, job.stage.name)
    write_manifest(folder, spec, tokens)


def _export_tagger(job: Job[TaggerStage], jobs: Sequence[Job[Any]], folder: Path) -> None:
    export_taggers(TaggerSpec(tagger=job.stage.name), jobs, folder)


def _decode(job: Job[DecoderStage]) -> dict[str, Score]:
    stage = job.stage
    assert stage.start is not None
    tagger, tokens = read_checkpoint(stage.start)
    vocabulary = Vocabulary(tokens)
    objective = Decoding(stage, tagger, vocabulary)
    cache = Cache(stage, Examples.read(stage), vocabulary, objective.lattices)
    scores = train(objective, cache, stage, job.checkpoint)
    job.keep(objective.decoder.state_dict(), tokens)
    return scores


def _export_decoder(job: Job[DecoderStage], jobs: Sequence[Job[Any]], folder: Path) -> None:
    stage = job.stage
    assert stage.start is not None
    tagger, tokens = read_checkpoint(stage.start)
    decoder = GlobalAttention(tagger)
    decoder.load_state_dict(Weights.read(job.weights).state())
    export_tagger(Weights.of(tagger, stage.int8_step), folder, "tagger")
    export_decoder(decoder, stage.int8_step, folder, "decoder")
    spec = GlobalAttentionSpec(tagger="tagger", decoder="decoder", k=stage.k, t=stage.t)
    write_manifest(folder, spec, tokens)


TAGGER = Kind(TaggerStage, _tag, _export_tagger)
DECODER = Kind(DecoderStage, _decode, _export_decoder, dry={"cached_tokens": 512, "t": 0.0})
