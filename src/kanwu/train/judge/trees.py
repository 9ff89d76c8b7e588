"""Fits the judge's boosted trees to candidate edits whose truth is known."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np

from kanwu.correctors.evidence import evidence
from kanwu.correctors.judge import DEPTH, Step, Trees
from kanwu.correctors.ngrams import Ngrams
from kanwu.train.judge.lessons import Lesson

_ROUNDS: dict[Step, int] = {"screen": 150, "confirm": 150, "reread": 800}
_RISING = ("probability", "network", "sound", "shape", "homophone", "repeat", "quotation", "edge")
_FALLING = ("reread.", "old.echoes", "old.name", "gain.pieces")
_FLUENT = ("fluency", "worst", "most", "least2", "least3", "word", "echoes")


def fit_trees(step: Step, lessons: Sequence[Lesson], ngrams: Ngrams) -> Trees:
    columns = evidence([lesson.candidate for lesson in lessons], ngrams)
    settings = {
        "objective": "binary",
        "max_depth": DEPTH,
        "num_leaves": 2**DEPTH,
        "learning_rate": 30 / _ROUNDS[step],
        "extra_trees": True,
        "feature_fraction": 0.3,
        "bagging_fraction": 0.7,
        "bagging_freq": 1,
        "lambda_l2": 10,
        "monotone_constraints": [_direction(name) for name in columns],
        "num_threads": 1,
        "verbose": -1,
    }
    data = lightgbm.Dataset(
        np.stack([*columns.values()], 1),
        [lesson.right for lesson in lessons],
        weight=[lesson.example.weight for lesson in lessons],
    )
    booster = lightgbm.train(settings, data, _ROUNDS[step])
    trees = Trees([*columns], [], [], [])
    for tree in booster.dump_model()["tree_info"]:
        _append(trees, tree["tree_structure"])
    return trees


def _direction(column: str) -> int:
    """Which way a column may move the confidence. With few real errors, this curbs overfitting."""
    side, _, name = column.partition(".")
    if column.startswith(_RISING):
        return 1
    if column.startswith(_FALLING):
        return -1
    return (-1 if side == "old" else 1) if name.startswith(_FLUENT) else 0


def _append(trees: Trees, root: dict[str, Any]) -> None:
    """Add a LightGBM tree. A leaf above the last level splits into two of itself."""
    splits, cuts, level = [], [], [root]
    for _ in range(DEPTH):
        splits += [node.get("split_feature", 0) for node in level]
        cuts += [float(f"{node.get('threshold', 0):.6g}") for node in level]
        level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
    trees.splits.append(splits)
    trees.cuts.append(cuts)
    trees.leaves.append([round(node["leaf_value"], 5) for node in level])
