"""A ranker as a corrector over other correctors, or as a filter after them."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

from kanwu.correctors.corrector import Change, Corrector
from kanwu.correctors.ranking.estimate import SOURCE, Patch, Version
from kanwu.correctors.ranking.ranker import Ranker, open_ranker
from kanwu.correctors.ranking.spec import RankerSpec
from kanwu.correctors.vote import Voter
from kanwu.text.edit import Level, Writer


class Opened(Protocol):
    @property
    def corrector(self) -> Corrector: ...


def open_ranking(
    folder: Path, spec: RankerSpec, member: Callable[[str | None], Opened]
) -> RankingCorrector:
    def voters() -> list[Voter]:
        return [Voter(each, member(each.model).corrector) for each in spec.members]

    return RankingCorrector(open_ranker(folder, spec), voters)


class RankingCorrector:
    def __init__(self, ranker: Ranker, voters: Callable[[], list[Voter]]) -> None:
        self._ranker = ranker
        self._open_voters = voters

    @cached_property
    def _voters(self) -> list[Voter]:
        """Opened late, since a filter has no use for them and may be a part of one."""
        return self._open_voters()

    def propose(self, readings: Sequence[str], level: Level, writer: Writer) -> list[list[Change]]:
        """The best member's changes, or none, with the ranker's probabilities as confidences."""
        proposals = [voter.votes(readings, level, writer) for voter in self._voters]
        return [self._best(*each) for each in zip(readings, *proposals, strict=True)]

    def _best(self, reading: str, *offers: list[Change]) -> list[Change]:
        if not any(offers):
            return []
        poll = {SOURCE: 0} | Counter(map(_version, offers))
        best, estimate = next(iter(self._ranker.rank(reading, poll).items()))
        changes = next((offer for offer in offers if _version(offer) == best), [])
        pairs = zip(changes, estimate.probabilities, strict=True)
        return [change._replace(confidence=probability) for change, probability in pairs]

    def review(
        self, readings: Sequence[str], proposed: list[list[Change]], level: Level, writer: Writer
    ) -> list[list[Change]]:
        """The changes whose probability reaches the level's threshold, as they were."""
        least = getattr(self._ranker.spec.thresholds, level)
        return [
            self._likely(reading, changes, least) if changes else []
            for reading, changes in zip(readings, proposed, strict=True)
        ]

    def _likely(self, reading: str, changes: list[Change], least: float) -> list[Change]:
        version = _version(changes)
        estimate = self._ranker.rank(reading, {SOURCE: 0, version: 1})[version]
        pairs = zip(changes, estimate.probabilities, strict=True)
        return [change for change, probability in pairs if probability >= least]


def _version(changes: Sequence[Change]) -> Version:
    return tuple(Patch(*change[:3]) for change in changes)
