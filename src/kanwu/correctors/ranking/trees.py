"""Estimates F0.5 from each edit's probability, which boosted trees give.

One forest says how likely an edit is if the source needs any, and another whether it does.
"""

import math
from collections.abc import Mapping
from pathlib import Path

import msgspec

from kanwu.correctors.evidence import as_columns
from kanwu.correctors.judge import Forest, Trees
from kanwu.correctors.ranking.estimate import Estimate, Patch, Poll, Version
from kanwu.correctors.ranking.evidence import Evidence, Witnesses
from kanwu.correctors.ranking.expectation import agreed, consensus, estimates
from kanwu.errors import KanwuError


class Forests(msgspec.Struct, forbid_unknown_fields=True):
    edits: Trees
    sources: Trees
    agreement: float
    """An edit's odds are multiplied by the number of versions that make it, to this power."""


def read_forests(path: Path) -> Forests:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Forests)
    except (OSError, msgspec.DecodeError) as error:
        raise KanwuError(f"cannot load {path}: {error}") from error


def patches_of(poll: Poll) -> list[Patch]:
    return sorted({patch for version in poll for patch in version})


def edit_chances(forest: Forest, evidence: Evidence) -> dict[Patch, float]:
    if not evidence.edits:
        return {}
    found = forest.probabilities(as_columns([*evidence.edits.values()]))
    return dict(zip(evidence.edits, found.tolist(), strict=True))


def source_facts(evidence: Evidence, chances: Mapping[Patch, float]) -> dict[str, float]:
    """A likely edit on offer is a sign that the source is wrong."""
    offered = [chances[patch] for patch in consensus(chances)]
    return evidence.sentence | {
        "offer.most": max(offered, default=0),
        "offer.sum": math.fsum(offered),
    }


class TreeEstimator:
    def __init__(self, forests: Forests, witnesses: Witnesses) -> None:
        self._edits, self._sources = Forest(forests.edits), Forest(forests.sources)
        self._agreement = forests.agreement
        self._witnesses = witnesses

    def estimate(self, reading: str, poll: Poll) -> dict[Version, Estimate]:
        evidence = self._witnesses.hear(reading, patches_of(poll))
        chances = agreed(edit_chances(self._edits, evidence), poll, self._agreement)
        (right,) = self._sources.probabilities(as_columns([source_facts(evidence, chances)]))
        unmended = evidence.doubts.copy()
        for start, end, _ in chances:
            unmended[max(start - 1, 0) : end + 2] = 0
        return estimates(poll, chances, float(right), float(unmended.sum()))
