"""The recipe stage that trains Seq2Edit, and its export."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from kanwu.correctors.grammar.spec import Seq2EditSpec
from kanwu.correctors.manifest import (
    MANIFEST,
    MEANING,
    PipelineSpec,
    Stage,
    TaggerSpec,
    read_manifest,
    read_vocabulary,
)
from kanwu.errors import KanwuError
from kanwu.train.data.examples import Examples
from kanwu.train.export import export_tagger, write_manifest
from kanwu.train.grammar.export import export_editor, packed, restored
from kanwu.train.grammar.labels import TagBatches, common_phrases
from kanwu.train.grammar.network import GrammarNetwork
from kanwu.train.grammar.objective import Editing
from kanwu.train.loop import train
from kanwu.train.recipe.kind import Job, Kind
from kanwu.train.recipe.starts import copy_model, read_checkpoint
from kanwu.train.scores import Score, read_dev_sets
from kanwu.train.settings import Count, Planting, Whole
from kanwu.train.weights import Weights

_NAME = "grammar"
_PHRASES = "phrases.json"


class GrammarStage(Planting, frozen=True, kw_only=True, tag="grammar"):
    """`start` is an earlier stage of this kind, if there is one."""

    tagger: str = "embedded:large"
    rank: Count = 32
    phrases: Whole = 256


def _phrases(folder: Path) -> tuple[str, ...]:
    if not (folder / _PHRASES).is_file():
        raise KanwuError("a grammar stage can start only from an earlier one: name its `tagger`")
    return msgspec.json.decode((folder / _PHRASES).read_bytes(), type=tuple[str, ...])


def _run(job: Job[GrammarStage]) -> dict[str, Score]:
    stage, examples = job.stage, Examples.read(job.stage)
    start = Path(stage.start) if stage.start else None
    phrases = _phrases(start.parent) if start else common_phrases(examples.real, stage.phrases)
    spec = Seq2EditSpec(tagger="", editor=_NAME, phrases=tuple(phrases))
    vocabulary = read_vocabulary(Path(stage.tagger).parent)
    if start:
        network = restored(stage.tagger, spec, Weights.read(start).state())
    else:
        network = GrammarNetwork(read_checkpoint(stage.tagger)[0], vocabulary, phrases, stage.rank)
    objective = Editing(network, spec, vocabulary, read_dev_sets(stage))
    scores = train(objective, TagBatches(examples, vocabulary, phrases), stage, job.checkpoint)
    job.keep(network.own_state(), vocabulary.tokens)
    (job.folder / _PHRASES).write_bytes(msgspec.json.encode(phrases))
    return scores


def _export(job: Job[GrammarStage], jobs: Sequence[Job[Any]], folder: Path) -> None:
    """A tagger from a model folder brings the rest of that folder's spelling stage with it."""
    tagger = Path(job.stage.tagger)
    if (tagger.parent / MANIFEST).is_file():
        copy_model(tagger.parent, folder)
        name = tagger.stem
    else:
        network, tokens = read_checkpoint(job.stage.tagger)
        export_tagger(Weights.of(network, job.stage.int8_step), folder, name := "tagger")
        write_manifest(folder, TaggerSpec(tagger=name), tokens)
    spec = Seq2EditSpec(tagger=name, editor=_NAME, phrases=_phrases(job.folder))
    trained = restored(job.stage.tagger, spec, Weights.read(job.weights).state())
    export_editor(packed(trained, job.stage.int8_step), folder, spec)
    grammar = Stage(name=_NAME, corrector=spec, native=("thorough",))
    write_manifest(folder, PipelineSpec((read_manifest(folder).stages[0], grammar, MEANING)))


GRAMMAR = Kind(GrammarStage, _run, _export)
