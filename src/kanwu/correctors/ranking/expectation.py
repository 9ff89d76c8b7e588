"""From the probability of each edit to the F0.5 that a version can expect."""

from collections import Counter
from collections.abc import Mapping
from math import fsum

from kanwu.correctors.ranking.estimate import SOURCE, Estimate, Patch, Poll, Version
from kanwu.correctors.suspects import weigh

RECALL_WEIGHT = 0.25
"""In F0.5, a missed edit costs this much of a wrong one."""


def agreed(chances: Mapping[Patch, float], poll: Poll, power: float) -> dict[Patch, float]:
    """Odds rise with the versions that make an edit, and fall with the systems that make none."""
    votes: Counter[Patch] = Counter()
    for version, count in poll.items():
        votes.update(dict.fromkeys(version, count))
    against = max(poll[SOURCE], 1)
    return {
        patch: weigh(chances[patch], (votes[patch] / against) ** power) for patch in sorted(votes)
    }


def consensus(chances: Mapping[Patch, float]) -> list[Patch]:
    """The likeliest edit at each place."""
    chosen = []
    taken: set[int] = set()
    for patch in sorted(chances, key=lambda patch: -chances[patch]):
        if taken.isdisjoint(places := range(patch.start, patch.end + 1)):
            taken.update(places)
            chosen.append(patch)
    return chosen


def estimates(
    poll: Poll, chances: Mapping[Patch, float], right: float, unmended: float
) -> dict[Version, Estimate]:
    """`chances` hold if the source is wrong. `unmended` counts errors that no version touches."""
    wanted = fsum(chances[patch] for patch in consensus(chances)) + unmended
    found = {SOURCE: Estimate(right, [])}
    for version in filter(None, poll):
        own = [chances[patch] for patch in version]
        hits = fsum(own)
        score = (1 + RECALL_WEIGHT) * hits / (len(own) + RECALL_WEIGHT * max(wanted, hits, 1))
        # Squared, since a slight doubt that the source is wrong is mostly the estimate's own noise.
        found[version] = Estimate((1 - right**2) * score, [(1 - right) * each for each in own])
    return found
