"""Runs a recipe: each point of its grid, then the export of the best."""

import tempfile
from pathlib import Path
from statistics import fmean

import msgspec

from kanwu.correctors.manifest import (
    EMBEDDED,
    AnySpec,
    GlobalAttentionSpec,
    TaggerSpec,
    read_vocabulary,
)
from kanwu.errors import KanwuError
from kanwu.train.export import export_tagger, new_folder, write_manifest
from kanwu.train.global_attention import GlobalAttention, export_decoder
from kanwu.train.judge.fitting import add_judge
from kanwu.train.loop import accelerator
from kanwu.train.progress import say
from kanwu.train.recipe.inputs import fingerprint, locate
from kanwu.train.recipe.reading import Recipe, Run, read_recipe
from kanwu.train.recipe.stages import Job
from kanwu.train.recipe.starts import copy_model, read_checkpoint
from kanwu.train.scores import describe
from kanwu.train.settings import AnyStage, DecoderStage, Training
from kanwu.train.weights import Weights

_DRY_RUN = {
    "steps": 2,
    "batch_tokens": 256,
    "dev_sentences": 8,
    "scorings": 1,
    "workers": 0,
    "cached_tokens": 512,
    "t": 0.0,
}


def run_recipe(path: Path, data: Path, output: Path) -> Path | None:
    """Train in `output`, where finished stages are kept. The first process returns the model."""
    folder = output / path.stem
    if folder.exists():
        raise KanwuError(f"{folder} already exists: move it away, or name another output folder")
    _run(read_recipe(path), data, output / ".stages", folder, dry=False)
    return folder if accelerator().is_main_process else None


def dry_run(path: Path, data: Path) -> None:
    """Take two small steps in every stage and export, in a folder that is then removed."""
    if accelerator().num_processes > 1:
        raise KanwuError("a dry run takes one process")
    recipe = read_recipe(path)
    runs = [Run(run.label, list(map(_shortened, run.stages))) for run in recipe.runs]
    with tempfile.TemporaryDirectory() as scratch:
        _run(recipe._replace(runs=runs), data, Path(scratch), Path(scratch, "model"), dry=True)


def _shortened(stage: AnyStage) -> AnyStage:
    changes = {key: value for key, value in _DRY_RUN.items() if hasattr(stage, key)}
    return msgspec.structs.replace(stage, **changes)


def _run(recipe: Recipe, data: Path, stages: Path, folder: Path, *, dry: bool) -> None:
    plans = [(run.label, _plan(run, data, stages)) for run in recipe.runs]
    judge = recipe.judge and locate(recipe.judge, data, {})
    for label, jobs in plans:
        if label:
            say(f"run {label}")
        for job in jobs:
            job.run(dry=dry)
    if not accelerator().is_main_process:
        return
    if len(plans) > 1:
        plans.sort(key=lambda plan: -fmean(score.f1 for score in _last(plan[1]).scores().values()))
        for label, jobs in plans:
            print(f"{label}  {describe(_last(jobs).scores())}")
    with new_folder(folder) as draft:
        if jobs := plans[0][1]:
            _export(jobs, recipe.model, draft)
        else:
            copy_model(EMBEDDED, draft)
        if judge and dry:
            say("judge: its files are there; a dry run does not fit it")
        elif judge:
            add_judge(draft, judge)


def _plan(run: Run, data: Path, stages: Path) -> list[Job]:
    """A stage's folder is named for its inputs, so runs share the stages that they agree on."""
    jobs: list[Job] = []
    for stage in run.stages:
        results = {job.stage.name: job.result for job in jobs}
        located = locate(stage, data, results)
        jobs.append(Job(located, stages / f"{stage.name}-{fingerprint(located, results)}"))
    return jobs


def _last(jobs: list[Job]) -> Job:
    return next(job for job in reversed(jobs) if isinstance(job.stage, Training))


def _export(jobs: list[Job], model: TaggerSpec | None, folder: Path) -> None:
    last = _last(jobs)
    tokens = read_vocabulary(last.folder).tokens
    spec: AnySpec
    if model is None and isinstance(last.stage, DecoderStage):
        spec = _export_decoder(last, last.stage, folder)
    else:
        spec = model or TaggerSpec(tagger=last.stage.name)
        for job in jobs:
            if job.stage.name in (spec.tagger, spec.screen) and isinstance(job.stage, Training):
                tagger, own = read_checkpoint(str(job.result))
                if own != tokens:
                    raise KanwuError(f"{job.stage.name} and {last.stage.name} differ in vocabulary")
                export_tagger(Weights.of(tagger, job.stage.int8_step), folder, job.stage.name)
    write_manifest(folder, spec, tokens)


def _export_decoder(job: Job, stage: DecoderStage, folder: Path) -> GlobalAttentionSpec:
    assert stage.start is not None
    tagger, _ = read_checkpoint(stage.start)
    decoder = GlobalAttention(tagger)
    decoder.load_state_dict(Weights.read(job.result).state())
    export_tagger(Weights.of(tagger, stage.int8_step), folder, "tagger")
    export_decoder(decoder, stage.int8_step, folder, "decoder")
    return GlobalAttentionSpec(tagger="tagger", decoder="decoder", k=stage.k, t=stage.t)
