"""From an alignment to edits, merged as ChERRANT merges them."""

from collections.abc import Iterator
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from kanwu.scoring.align import Step, align, is_mark

Change = tuple[int, int, str]
"""A span of the source, and the text that takes its place."""


def extract_changes(source: str, target: str) -> list[Change]:
    """The edits that turn `source` into `target`. Words that change places are one edit."""
    runs = list(_runs(align(source, target)))
    changes = []
    at = 0
    while at < len(runs):
        size = 3 if _is_reordering(runs[at : at + 3], source, target) else 1
        head, tail = runs[at], runs[at + size - 1]
        if head.operation != "keep":
            changes.append((head.start, tail.end, target[head.first : tail.last]))
        at += size
    return changes


def _runs(steps: list[Step]) -> Iterator[Step]:
    """Join neighbouring kept characters, and neighbouring changes other than moves."""
    for fixed, group in groupby(steps, lambda step: step[0] in ("keep", "move") and step[0]):
        run = list(group)
        if fixed == "move":
            yield from run
        else:
            head, tail = run[0], run[-1]
            alike = all(step.operation == head.operation for step in run)
            operation = head.operation if alike else "replace"
            yield Step(operation, head.start, tail.end, head.first, tail.last)


def _is_reordering(runs: list[Step], source: str, target: str) -> bool:
    """Whether the outer two of three runs swap their words, or carry one across the middle."""
    old = [source[run.start : run.end] for run in runs[::2]]
    new = [target[run.first : run.last] for run in runs[::2]]
    match [run.operation for run in runs]:
        case ["replace", "keep", "replace"]:
            slack = min(map(len, old + new)) > 1
            return _within(old[0], new[1], slack) and _within(old[1], new[0], slack)
        case ["delete", "keep" | "move", "insert"] | ["insert", "keep" | "move", "delete"]:
            gone, come = "".join(old), "".join(new)
            rotated = len(gone) == len(come) and come in gone * 2
            slack = min(len(gone), len(come)) > 1
            return not is_mark(gone) and (rotated or _within(gone, come, slack))
    return False


def _within(a: str, b: str, distance: int) -> bool:
    return Levenshtein.distance(a, b) <= distance
