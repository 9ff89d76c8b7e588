"""Runs a recipe: each point of its grid, then the export of the best."""

import tempfile
from pathlib import Path
from statistics import fmean
from typing import Any

import msgspec
import torch

from kanwu.correctors.manifest import EMBEDDED
from kanwu.errors import KanwuError
from kanwu.train.export import new_folder
from kanwu.train.judge.fitting import add_judge
from kanwu.train.loop import accelerator
from kanwu.train.progress import say
from kanwu.train.recipe.inputs import fingerprint, locate
from kanwu.train.recipe.kind import Job
from kanwu.train.recipe.kinds import kind_of
from kanwu.train.recipe.reading import Recipe, Run, read_recipe
from kanwu.train.recipe.starts import copy_model
from kanwu.train.recipe.taggers import export_taggers
from kanwu.train.scores import Score, describe
from kanwu.train.settings import Stage

_DRY_RUN = {"steps": 2, "batch_tokens": 256, "dev_sentences": 8, "scorings": 1, "workers": 0}
_SCORES = "scores.json"
"""Written last, so it marks a stage as done."""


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


def _shortened(stage: Stage) -> Stage:
    changes: dict[str, object] = {
        key: value for key, value in _DRY_RUN.items() if hasattr(stage, key)
    }
    changes |= kind_of(stage).dry
    return msgspec.structs.replace(stage, **changes)


def _run(recipe: Recipe, data: Path, stages: Path, folder: Path, *, dry: bool) -> None:
    plans = [(run.label, _plan(run, data, stages, dry=dry)) for run in recipe.runs]
    judge = recipe.judge and locate(recipe.judge, data, {})
    for label, jobs in plans:
        if label:
            say(f"run {label}")
        for job in jobs:
            _do(job)
    if not accelerator().is_main_process:
        return
    if len(plans) > 1:
        plans.sort(key=lambda plan: -fmean(score.value for score in _scores(plan[1]).values()))
        for label, jobs in plans:
            print(f"{label}  {describe(_scores(jobs))}")
    with new_folder(folder) as draft:
        _export(plans[0][1], recipe, draft)
        if judge and dry:
            say("judge: its files are there; a dry run does not fit it")
        elif judge:
            add_judge(draft, judge)


def _plan(run: Run, data: Path, stages: Path, *, dry: bool) -> list[Job[Any]]:
    """A stage's folder is named for its inputs, so runs share the stages that they agree on."""
    jobs: list[Job[Any]] = []
    for stage in run.stages:
        results = {job.stage.name: job.folder / kind_of(job.stage).result for job in jobs}
        located = locate(stage, data, results)
        jobs.append(Job(located, stages / f"{stage.name}-{fingerprint(located, results)}", dry))
    return jobs


def _do(job: Job[Any]) -> None:
    machine = accelerator()
    if (job.folder / _SCORES).exists():
        say(f"{job.stage.name}: done already, in {job.folder}")
        return
    job.folder.mkdir(parents=True, exist_ok=True)
    machine.wait_for_everyone()
    torch.manual_seed(getattr(job.stage, "seed", 0))
    scores = kind_of(job.stage).run(job)
    if machine.is_main_process:
        draft = job.folder / "scores.draft"
        draft.write_bytes(msgspec.json.encode(scores))
        draft.replace(job.folder / _SCORES)
        job.checkpoint.unlink(missing_ok=True)
    machine.wait_for_everyone()


def _last(jobs: list[Job[Any]]) -> Job[Any]:
    return [job for job in jobs if kind_of(job.stage).export][-1]


def _scores(jobs: list[Job[Any]]) -> dict[str, Score]:
    return msgspec.json.decode((_last(jobs).folder / _SCORES).read_bytes(), type=dict[str, Score])


def _export(jobs: list[Job[Any]], recipe: Recipe, folder: Path) -> None:
    if not jobs:
        copy_model(EMBEDDED, folder)
    elif recipe.model:
        export_taggers(recipe.model, jobs, folder)
    elif export := kind_of((last := _last(jobs)).stage).export:
        export(last, jobs, folder)
