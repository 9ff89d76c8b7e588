"""Fits the forests of the feature-based estimator."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from kanwu.correctors.evidence import as_columns
from kanwu.correctors.judge import Forest, Trees
from kanwu.correctors.ranking.estimate import SOURCE
from kanwu.correctors.ranking.evidence import Evidence, Witnesses
from kanwu.correctors.ranking.expectation import agreed
from kanwu.correctors.ranking.trees import Forests, edit_chances, patches_of, source_facts
from kanwu.errors import KanwuError
from kanwu.train.boosting import boost
from kanwu.train.progress import progress_bar
from kanwu.train.ranking.lessons import Lesson, read_lessons
from kanwu.train.ranking.settings import TreesStage

_FOLDS = 2
_LIST_SIZES = 0, 1, 1, 3, 10
"""The second forest sees each source beside so many of its candidates."""
_SOURCE_ROUNDS = 200
_FOR = ("grammar.", "fluency", "sound", "shape")
_AGAINST = ("pieces", "lost", "verbatim", "negation")


class Heard(NamedTuple):
    lesson: Lesson
    evidence: Evidence
    weight: float

    @property
    def is_right(self) -> bool:
        return self.lesson.truths[SOURCE] == 1


def hear(stage: TreesStage, witnesses: Witnesses) -> list[Heard]:
    """A file that `lists` names twice weighs twice."""
    heard = []
    for file in dict.fromkeys(stage.lists):
        lessons = read_lessons([file])
        with progress_bar(stage.name, len(lessons)) as reach:
            for done, lesson in enumerate(lessons):
                reach(done)
                evidence = witnesses.hear(lesson.reading, patches_of(lesson.poll))
                heard.append(Heard(lesson, evidence, stage.lists.count(file)))
    return heard


def fit_forests(heard: Sequence[Heard], stage: TreesStage) -> Forests:
    """The forest for sources learns from edits' chances out of fold, as it will meet them."""
    random = Random(0)
    heard = random.sample(heard, len(heard))
    rows, rights, weights = [], [], []
    for fold in range(_FOLDS):
        others = [each for at, each in enumerate(heard) if at % _FOLDS != fold]
        forest = Forest(_edit_trees(others, stage))
        for each in heard[fold::_FOLDS]:
            chances = edit_chances(forest, each.evidence)
            versions = list(filter(None, each.lesson.truths))
            for size in _LIST_SIZES:
                poll = dict.fromkeys(random.sample(versions, min(size, len(versions))), 1)
                offered = agreed(chances, poll | {SOURCE: 0}, stage.agreement)
                rows.append(source_facts(each.evidence, offered))
                rights.append(each.is_right)
                weights.append(each.weight / len(_LIST_SIZES))
    sources = boost(as_columns(rows), rights, weights, _source_direction, _SOURCE_ROUNDS)
    return Forests(_edit_trees(heard, stage), sources, stage.agreement)


def _edit_trees(heard: Sequence[Heard], stage: TreesStage) -> Trees:
    edits = [
        (row, patch in each.lesson.right, each.weight)
        for each in heard
        if not each.is_right
        for patch, row in each.evidence.edits.items()
    ]
    if not edits:
        raise KanwuError(f"stage {stage.name} has too few sentences with errors in its `lists`")
    rows, rights, weights = zip(*edits, strict=True)
    return boost(as_columns(rows), rights, weights, _edit_direction, stage.rounds)


def _edit_direction(column: str) -> int:
    return column.startswith(_FOR) - column.startswith(_AGAINST)


def _source_direction(column: str) -> int:
    return {"length": 0, "familiarity": 1}.get(column, -1)
