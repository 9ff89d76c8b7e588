"""Fits the judge's boosted trees to candidate edits whose truth is known."""

from collections.abc import Sequence

from kanwu.correctors.evidence import evidence
from kanwu.correctors.judge import Step, Trees
from kanwu.correctors.ngrams import Ngrams
from kanwu.train.boosting import boost
from kanwu.train.judge.lessons import Lesson

_ROUNDS: dict[Step, int] = {"screen": 150, "confirm": 150, "reread": 800}
_RISING = ("probability", "network", "sound", "shape", "homophone", "repeat", "quotation", "edge")
_FALLING = ("reread.", "old.echoes", "old.name", "gain.pieces")
_FLUENT = ("fluency", "worst", "most", "least2", "least3", "word", "echoes")


def fit_trees(step: Step, lessons: Sequence[Lesson], ngrams: Ngrams) -> Trees:
    columns = evidence([lesson.candidate for lesson in lessons], ngrams)
    rights, weights = [each.right for each in lessons], [each.example.weight for each in lessons]
    return boost(columns, rights, weights, _direction, _ROUNDS[step])


def _direction(column: str) -> int:
    side, _, name = column.partition(".")
    if column.startswith(_RISING):
        return 1
    if column.startswith(_FALLING):
        return -1
    return (-1 if side == "old" else 1) if name.startswith(_FLUENT) else 0
