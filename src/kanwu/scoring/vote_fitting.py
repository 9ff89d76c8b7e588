"""Fits a vote's rule to the references of a dev set."""

from collections.abc import Iterable, Sequence
from typing import get_args

import numpy as np
from msgspec.structs import replace

from kanwu.errors import KanwuError
from kanwu.scoring.comparison import compare
from kanwu.scoring.counts import Counts
from kanwu.scoring.merge import Change
from kanwu.scoring.voting import Ballot
from kanwu.text.ballot import ErrorType, Logistic, Proposal, Rule, Thresholds, elect

TYPES: tuple[ErrorType, ...] = get_args(ErrorType)

_LEAST_EDITS = 20
"""A type with fewer proposals keeps the common threshold."""
_SHARED_PENALTY, _TYPE_PENALTY = 0.1, 2.0
"""A type with few edits stays near the weights that all types share."""
_NEWTON_STEPS = 25
_CUTS = sorted((step / 20 for step in range(1, 20)), key=lambda cut: abs(cut - 0.5))


class DevSet:
    """Ballots with their references. A rule is judged by the F-beta of its edits."""

    def __init__(
        self, sentences: Iterable[tuple[Ballot, Sequence[str]]], systems: int, beta: float
    ) -> None:
        self._systems, self._beta = systems, beta
        self._sentences = [
            (ballot.motions, [_changes(ballot.edits(target)) for target in targets])
            for ballot, targets in sentences
            if targets
        ]
        self._lessons = [
            (motion, any(_changes([motion.proposal])[0] in edits for edits in wanted))
            for motions, wanted in self._sentences
            for motion in motions
        ]
        if not any(right for _, right in self._lessons):
            raise KanwuError("no system makes an edit of the references: there is nothing to fit")

    def counts(self, rule: Rule) -> Counts:
        return compare(
            ([_changes(motion.proposal for motion in elect(motions, rule))], wanted)
            for motions, wanted in self._sentences
        )

    def alone(self, system: int) -> Counts:
        """One system's counts without a vote."""
        return compare(
            ([_changes(motion.proposal for motion in motions if system in motion.voters)], wanted)
            for motions, wanted in self._sentences
        )

    def _f(self, rule: Rule) -> float:
        return self.counts(rule).f(self._beta)

    def fit_thresholds(self) -> Thresholds:
        """The best common threshold, then each type's in turn until none gains."""
        choices = range(1, self._systems + 1)
        rule = max((Thresholds(systems=self._systems, least=n) for n in choices), key=self._f)
        types = [motion.type for motion, _ in self._lessons]
        previous = None
        while rule != previous:
            previous = rule
            for type in (each for each in TYPES if types.count(each) >= _LEAST_EDITS):
                never = self._systems + 1
                tried = (replace(rule, by_type=rule.by_type | {type: n}) for n in (*choices, never))
                rule = max(rule, *tried, key=self._f)
        return rule

    def fit_logistic(self) -> Logistic:
        """Newton's method on penalised weights, then the best cut."""
        width = 1 + self._systems
        features = np.zeros((len(self._lessons), 1 + len(TYPES), width))
        for row, (motion, _) in zip(features, self._lessons, strict=True):
            columns = [0, *(1 + voter for voter in motion.voters)]
            row[0, columns] = row[1 + TYPES.index(motion.type), columns] = 1
        x, y = features.reshape(len(features), -1), np.array([r for _, r in self._lessons])
        penalty = np.repeat([_SHARED_PENALTY, *[_TYPE_PENALTY] * len(TYPES)], width)
        w = np.zeros(len(penalty))
        for _ in range(_NEWTON_STEPS):
            p = (1 + np.tanh(x @ w / 2)) / 2
            curvature = (x.T * (p * (1 - p))) @ x + np.diag(penalty)
            w -= np.linalg.solve(curvature, x.T @ (p - y) + penalty * w)
        shared, *own = w.reshape(-1, width)
        weights = {t: (shared + row).round(3).tolist() for t, row in zip(TYPES, own, strict=True)}
        rules = (Logistic(systems=self._systems, weights=weights, cut=cut) for cut in _CUTS)
        return max(rules, key=self._f)


def _changes(proposals: Iterable[Proposal]) -> list[Change]:
    return [(start, end, " ".join(tokens)) for start, end, tokens in proposals]
