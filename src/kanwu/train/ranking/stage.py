"""Runs and exports the stages that make a ranker."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import torch

from kanwu.correctors.ranking.evidence import Witnesses
from kanwu.correctors.ranking.spec import ClassifierSpec, CrossEncoderSpec, RankerSpec, TreesSpec
from kanwu.correctors.ranking.trees import TreeEstimator
from kanwu.errors import KanwuError
from kanwu.text.tokens import Vocabulary
from kanwu.train.export import write_manifest
from kanwu.train.loop import accelerator, train
from kanwu.train.progress import say
from kanwu.train.ranking.lessons import dev_scores, read_lessons
from kanwu.train.ranking.lists import make_lists
from kanwu.train.ranking.network import export_network, read_encoder
from kanwu.train.ranking.objective import Batches, Ranking
from kanwu.train.ranking.settings import FusionStage, ListsStage, RankerStage, TreesStage
from kanwu.train.ranking.trees import fit_forests, hear
from kanwu.train.recipe.kind import Job, Kind
from kanwu.train.scores import Score, describe

_LISTS, _TREES = "lists.jsonl", "trees.json"


def _list(job: Job[ListsStage]) -> dict[str, Score]:
    if accelerator().is_main_process:
        lines = msgspec.json.Encoder().encode_lines(make_lists(job.stage))
        (job.folder / _LISTS).write_bytes(lines)
    return {}


def _train(job: Job[RankerStage]) -> dict[str, Score]:
    stage = job.stage
    assert stage.start is not None
    network, tokens = read_encoder(stage.start)
    objective = Ranking(stage, network, Vocabulary(tokens))
    scores = train(objective, Batches.read(stage, objective.vocabulary), stage, job.checkpoint)
    job.keep(network.state_dict() | {"heads": torch.tensor(network.heads)}, tokens)
    return scores


def _fit(job: Job[TreesStage]) -> dict[str, Score]:
    if not accelerator().is_main_process:
        return {}
    stage, witnesses = job.stage, Witnesses()
    forests = fit_forests(hear(stage, witnesses), stage)
    (job.folder / _TREES).write_bytes(msgspec.json.encode(forests))
    dev = read_lessons(stage.dev, stage.dev_sentences)
    scores = dev_scores(dev, TreeEstimator(forests, witnesses).estimate)
    say(f"{stage.name}: fitted  {describe(scores)}")
    return scores


def _task(job: Job[Any]) -> str | None:
    if isinstance(job.stage, TreesStage):
        return "quality"
    return job.stage.task if isinstance(job.stage, RankerStage) else None


def _part(job: Job[Any], folder: Path) -> TreesSpec | CrossEncoderSpec:
    """Export one estimator or classifier into the model's folder."""
    if isinstance(job.stage, TreesStage):
        copied = shutil.copyfile(job.folder / _TREES, folder / f"{job.stage.name}.json")
        return TreesSpec(copied.name)
    export_network(job.weights, job.stage.int8_step, folder / job.stage.name)
    return CrossEncoderSpec(job.stage.name)


def _export_alone(job: Job[Any], jobs: Sequence[Job[Any]], folder: Path) -> None:
    if _task(job) != "quality":
        raise KanwuError(f"stage {job.stage.name} is a classifier: name it in a fusion stage")
    write_manifest(folder, RankerSpec(estimators=(_part(job, folder),)))


def _export_fusion(job: Job[FusionStage], jobs: Sequence[Job[Any]], folder: Path) -> None:
    stage = job.stage

    def named(files: Sequence[str], task: str) -> list[Job[Any]]:
        found = [each for each in jobs if each.folder in (Path(file).parent for file in files)]
        if len(found) != len(files) or any(_task(each) != task for each in found):
            raise KanwuError(f"stage {stage.name} must name earlier stages whose task is {task}")
        return found

    def classifier(files: Sequence[str], task: str, threshold: float) -> ClassifierSpec | None:
        for each in named(files, task):
            _part(each, folder)
            return ClassifierSpec(each.stage.name, threshold)
        return None

    spec = RankerSpec(
        estimators=tuple(_part(each, folder) for each in named(stage.estimators, "quality")),
        fusion=stage.fusion,
        votes=stage.votes,
        right=classifier(stage.right, "right", stage.right_threshold),
        punctuation=classifier(stage.punctuation, "punctuation", stage.punctuation_threshold),
        enumeration=stage.enumeration,
    )
    write_manifest(folder, spec)


RANKING_KINDS: list[Kind[Any]] = [
    Kind(ListsStage, _list, dry={"sentences": 60}, result=_LISTS),
    Kind(RankerStage, _train, _export_alone),
    Kind(TreesStage, _fit, _export_alone, {"rounds": 30}, _TREES),
    Kind(FusionStage, lambda job: {}, _export_fusion),
]
