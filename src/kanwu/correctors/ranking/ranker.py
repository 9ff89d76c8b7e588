"""Orders a sentence's versions by one estimator or several."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from kanwu.correctors.ranking.cross_encoder import CrossEncoder
from kanwu.correctors.ranking.estimate import SOURCE, Estimate, Estimator, Poll, Version, best_first
from kanwu.correctors.ranking.evidence import Witnesses
from kanwu.correctors.ranking.marks import by_enumeration, only_punctuation
from kanwu.correctors.ranking.pieces import Piecewise
from kanwu.correctors.ranking.spec import ClassifierSpec, CrossEncoderSpec, RankerSpec, TreesSpec
from kanwu.correctors.ranking.trees import TreeEstimator, read_forests


@dataclass(frozen=True)
class Ranker:
    spec: RankerSpec
    estimators: Sequence[Estimator]
    right: Estimator | None = None
    punctuation: Estimator | None = None

    def rank(self, reading: str, poll: Poll) -> dict[Version, Estimate]:
        """Best first: by the mean score, but for a winner that a vote or a rule names."""
        views = [estimator.estimate(reading, poll) for estimator in self.estimators]
        means = {version: _mean([view[version] for view in views]) for version in poll}
        order = best_first(means)
        winner = self._winner(reading, order, [best_first(view)[0] for view in views])
        return {version: means[version] for version in (winner, *order)}

    def _winner(self, reading: str, order: list[Version], picks: list[Version]) -> Version:
        spec = self.spec
        right = self.right and self.right.estimate(reading, {SOURCE: 0})[SOURCE]
        if right and spec.right and right.score >= spec.right.threshold:
            return SOURCE
        if spec.enumeration and (listed := by_enumeration(reading, order)):
            return listed
        marked = {version: 1 for version in order if only_punctuation(reading, version)}
        if marked and self.punctuation and spec.punctuation:
            found = self.punctuation.estimate(reading, {SOURCE: 0} | marked)
            best = next(filter(None, best_first(found)))
            if found[best].score >= spec.punctuation.threshold:
                return best
        if spec.fusion == "mean":
            return order[0]
        votes = Counter(picks)
        best = max(order, key=votes.__getitem__)
        return best if votes[best] >= spec.votes else SOURCE


def _mean(estimates: Sequence[Estimate]) -> Estimate:
    scores, probabilities = zip(*estimates, strict=True)
    return Estimate(fmean(scores), list(map(fmean, zip(*probabilities, strict=True))))


def open_ranker(folder: Path, spec: RankerSpec) -> Ranker:
    def estimator(part: TreesSpec | CrossEncoderSpec) -> Estimator:
        if isinstance(part, TreesSpec):
            return Piecewise(TreeEstimator(read_forests(folder / part.file), Witnesses()))
        return Piecewise(CrossEncoder(folder / part.network))

    def classifier(part: ClassifierSpec | None, *, alone: bool) -> Estimator | None:
        return Piecewise(CrossEncoder(folder / part.network, alone=alone)) if part else None

    right, marks = classifier(spec.right, alone=True), classifier(spec.punctuation, alone=False)
    return Ranker(spec, list(map(estimator, spec.estimators)), right, marks)
