"""The stage that trains an encoder-decoder."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from kanwu.correctors.seq2seq.inputs import longest
from kanwu.correctors.seq2seq.pieces import Codec, open_codec
from kanwu.correctors.seq2seq.spec import Seq2SeqSpec
from kanwu.train.data.examples import Examples
from kanwu.train.loop import accelerator, train
from kanwu.train.recipe.kind import Job, Kind
from kanwu.train.scores import Score, read_dev_sets
from kanwu.train.seq2seq.batches import Batches, Lesson, Planted, Pooled, batch_of, read_lessons
from kanwu.train.seq2seq.export import export_model
from kanwu.train.seq2seq.objective import Writing
from kanwu.train.seq2seq.settings import Seq2SeqStage
from kanwu.train.seq2seq.starts import Model, read_model, rebuilt

_DEV_ROWS = 32


def _train(job: Job[Seq2SeqStage]) -> dict[str, Score]:
    stage = job.stage
    model = _starting_point(stage)
    spec = model.spec
    with tempfile.TemporaryDirectory() as scratch:
        model.describe(Path(scratch))
        codec = open_codec(Path(scratch), spec)
    if stage.language == "zh":
        batches = Batches(Planted(Examples.read(stage), codec, spec), spec)
    else:
        batches = Batches(Pooled(stage, codec, spec), spec)
    dev_sets = {
        name: [batch_of(rows[i : i + _DEV_ROWS], spec) for i in range(0, len(rows), _DEV_ROWS)]
        for name, rows in _dev_sets(stage, codec, spec)
    }
    common = batches.commonest(stage.head_tokens) if stage.head_tokens else []
    scores = train(Writing(stage, model.network, common, dev_sets), batches, stage, job.checkpoint)
    job.keep(model.network.state_dict())
    if accelerator().is_main_process:
        model.describe(job.folder)
    return scores


def _starting_point(stage: Seq2SeqStage) -> Model:
    assert stage.start is not None
    model = read_model(stage.start, decoder_layers=stage.decoder_layers, prompt=stage.prompt)
    before, after = (0, 0) if stage.architecture == "baseline" else (stage.before, stage.after)
    spec = msgspec.structs.replace(
        model.spec, architecture=stage.architecture, before=before, after=after
    )
    return Model(rebuilt(model.network, stage.architecture), spec, stage.language, model.tokens)


def _dev_sets(
    stage: Seq2SeqStage, codec: Codec, spec: Seq2SeqSpec
) -> Iterator[tuple[str, list[Lesson]]]:
    if stage.language == "zh":
        for name, writer, readings in read_dev_sets(stage):
            lessons = [
                Lesson(codec.encode(source).ids, codec.encode(targets[0]).ids, writer == "learner")
                for source, targets in readings
            ]
            yield name, [lesson for lesson in lessons if len(lesson.source) <= longest(spec)]
    else:
        for file in stage.dev:
            lessons = list(read_lessons(file, codec, spec))
            yield Path(file).stem, Random(0).sample(lessons, min(len(lessons), stage.dev_sentences))


def _export(job: Job[Seq2SeqStage], jobs: Sequence[Job[Any]], folder: Path) -> None:
    export_model(read_model(str(job.weights)), folder, job.stage.int8_step)


SEQ2SEQ = Kind(Seq2SeqStage, _train, _export)
