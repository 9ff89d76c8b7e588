"""The cheapest character alignment under ChERRANT's costs (Zhang et al. 2022)."""

import unicodedata
from functools import lru_cache
from itertools import accumulate
from math import inf
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel, Postfix

from kanwu.text.likeness import readings

Operation = Literal["keep", "move", "replace", "insert", "delete"]

_ONE = 12
"""The cost of inserting or deleting a character. Costs are integers, so that ties are exact."""


class Step(NamedTuple):
    """`source[start:end]` becomes `target[first:last]`."""

    operation: Operation
    start: int
    end: int
    first: int
    last: int


def align(source: str, target: str) -> list[Step]:
    """The steps from `source` to `target`, in order.

    Equal characters always pair up, and a move is a run whose characters are reordered. Only
    the diagonals that the cheapest path can reach are filled.
    """
    tail = Postfix.similarity(source, target)
    i, j = len(source) - tail, len(target) - tail
    steps = [Step("keep", i, i + tail, j, j + tail)] if tail else []
    chosen = _fill(source[:i], target[:j])
    while i or j:
        operation, taken, given = chosen[i][j]
        steps.append(Step(operation, i - taken, i, j - given, j))
        i, j = i - taken, j - given
    return steps[::-1]


_Choice = tuple[Operation, int, int]
"""An operation, with the number of characters that it takes from the source and the target."""


def _fill(source: str, target: str) -> list[dict[int, _Choice]]:
    """The last operation of the cheapest path to each pair of prefixes."""
    growth = len(target) - len(source)
    reach = Indel.distance(source, target)
    lowest, highest = (growth - reach) // 2, (growth + reach) // 2
    source_sums, target_sums = _running_sums(source), _running_sums(target)
    # A move can start where its diagonal last had the same balance of characters, provided
    # that no step since then has been free.
    balances: dict[int, dict[int, tuple[int, float]]] = {}
    chosen: list[dict[int, _Choice]] = []
    above: dict[int, float] = {}
    for i in range(len(source) + 1):
        costs: dict[int, float] = {}
        choices: dict[int, _Choice] = {}
        for j in range(max(0, i + lowest), min(len(target), i + highest) + 1):
            corner = above.get(j - 1, inf)
            balance = source_sums[i] - target_sums[j]
            cost: float
            choice: _Choice
            if not (i and j):
                cost, choice = (i + j) * _ONE, ("delete", 1, 0) if i else ("insert", 0, 1)
            elif source[i - 1] == target[j - 1]:
                cost, choice = corner, ("keep", 1, 1)
            else:
                cost, choice = corner + _replacing(source[i - 1], target[j - 1]), ("replace", 1, 1)
                if balance in balances[j - i]:
                    start, before = balances[j - i][balance]
                    if (moving := before + (i - start - 1) * _ONE) <= cost:
                        cost, choice = moving, ("move", i - start, i - start)
                if (inserting := costs.get(j - 1, inf) + _ONE) < cost:
                    cost, choice = inserting, ("insert", 0, 1)
                if (deleting := above.get(j, inf) + _ONE) < cost:
                    cost, choice = deleting, ("delete", 1, 0)
            if corner in (cost, inf):
                balances[j - i] = {}
            balances[j - i][balance] = i, cost
            costs[j], choices[j] = cost, choice
        chosen.append(choices)
        above = costs
    return chosen


def _running_sums(text: str) -> list[int]:
    """Sums of hashes: two runs have the same sum if they hold the same characters."""
    return list(accumulate(map(hash, text), initial=0))


@lru_cache(1 << 16)
def _replacing(old: str, new: str) -> int:
    """Less than a deletion and an insertion; least for two marks or for homophones.

    ChERRANT also consults a thesaurus. Here all characters count as unrelated in meaning.
    """
    if is_mark(old) or is_mark(new):
        return 14 if is_mark(old) and is_mark(new) else 20
    return 21 if set(readings(old)).isdisjoint(readings(new)) else 15


def is_mark(text: str) -> bool:
    return len(text) == 1 and unicodedata.category(text)[0] in "PS"
