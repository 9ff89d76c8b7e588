"""Draws the reliability plot: the share of edits that are right, by their confidence.

    pip install matplotlib
    python benchmarks/calibration.py PLOT.png PAIRS... [--spelling PAIRS...]

An edit is right if it brings its sentence nearer to a reference. The edits are the model's at
the level `thorough`, and only same-length ones for the `--spelling` sets.
"""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from rapidfuzz.distance import Levenshtein

from kanwu import Checker
from kanwu.scoring.pairs import read_pairs, same_length
from kanwu.text.edit import apply_edits

EDGES = [0.35, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1]


def outcomes(pairs, only):
    checker = Checker(level="thorough", only=only)
    for pair, edits in zip(pairs, checker.check_many(p.source for p in pairs), strict=True):
        for edit in edits:
            fixed = apply_edits(pair.source, [edit])
            distance = Levenshtein.distance
            right = any(distance(fixed, t) < distance(pair.source, t) for t in pair.targets)
            yield edit.confidence, right


def bins(rows):
    confidence, right = np.array(rows).T
    which = np.digitize(confidence, EDGES)
    return [
        (confidence[which == i].mean(), right[which == i].mean(), (which == i).sum())
        for i in np.unique(which)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", type=Path)
    parser.add_argument("pairs", type=Path, nargs="*")
    parser.add_argument("--spelling", type=Path, nargs="*", default=[])
    options = parser.parse_args()
    sets = {}
    for path in options.pairs + options.spelling:
        pairs, only = read_pairs(path), {"spelling", "missing", "extra", "order"}
        if path in options.spelling:
            pairs, only = same_length(pairs), {"spelling"}
        sets[f"{path.parent.name}/{path.stem}"] = list(outcomes(pairs, only))

    figure, axes = plt.subplots(figsize=(5.2, 5), layout="constrained")
    axes.fill_between([0, 1], [-0.1, 0.9], [0.1, 1.1], color="0.92", label="within 0.1")
    pooled = [row for rows in sets.values() for row in rows]
    for name, rows in {**sets, "all": pooled}.items():
        points = bins(rows)
        print(name, *(f"{x:.2f}: {y:.2f} ({n})" for x, y, n in points), sep=" | ")
        style = {"color": "black", "marker": "o"} if name == "all" else {"linewidth": 1}
        axes.plot(*np.array(points).T[:2], label=name, **style)
    axes.set(xlim=(0.3, 1), ylim=(0.2, 1), xlabel="confidence", ylabel="share of edits right")
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(options.plot, dpi=110)


if __name__ == "__main__":
    main()
