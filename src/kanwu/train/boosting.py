"""Fits boosted trees with LightGBM, in the form that `Forest` runs without it."""

from collections.abc import Callable, Sequence
from typing import Any

import lightgbm
import numpy as np

from kanwu.correctors.evidence import Columns
from kanwu.correctors.judge import DEPTH, Trees


def boost(
    columns: Columns,
    rights: Sequence[bool],
    weights: Sequence[float],
    direction: Callable[[str], int],
    rounds: int,
) -> Trees:
    """`direction` says which way a column may move the result: 1, -1, or 0 for either.

    With few real errors, that curbs overfitting.
    """
    settings = {
        "objective": "binary",
        "max_depth": DEPTH,
        "num_leaves": 2**DEPTH,
        "learning_rate": 30 / rounds,
        "extra_trees": True,
        "feature_fraction": 0.3,
        "bagging_fraction": 0.7,
        "bagging_freq": 1,
        "lambda_l2": 10,
        "monotone_constraints": list(map(direction, columns)),
        "num_threads": 1,
        "verbose": -1,
    }
    data = lightgbm.Dataset(np.stack([*columns.values()], 1), [*rights], weight=[*weights])
    trees = Trees([*columns], [], [], [])
    for tree in lightgbm.train(settings, data, rounds).dump_model()["tree_info"]:
        _append(trees, tree["tree_structure"])
    return trees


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
