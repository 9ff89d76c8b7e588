"""Corrects by a vote over other correctors."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from kanwu.correctors.corrector import Change, Corrector
from kanwu.correctors.spec import Member
from kanwu.text.ballot import Proposal, Rule, Thresholds, elect, tally
from kanwu.text.edit import Level, Writer


class Voter(NamedTuple):
    member: Member
    corrector: Corrector

    def votes(self, readings: Sequence[str], level: Level, writer: Writer) -> list[list[Change]]:
        """The changes that this member would make by itself."""
        return self.corrector.propose(
            readings, self.member.level or level, self.member.writer or writer
        )


class VoteCorrector:
    def __init__(self, voters: Sequence[Voter], rule: Rule | None) -> None:
        self._voters = voters
        self._rule = rule or Thresholds(systems=len(voters))

    def propose(self, readings: Sequence[str], level: Level, writer: Writer) -> list[list[Change]]:
        votes = [voter.votes(readings, level, writer) for voter in self._voters]
        return [
            self._elected(reading, made) for reading, *made in zip(readings, *votes, strict=True)
        ]

    def _elected(self, reading: str, made: Sequence[list[Change]]) -> list[Change]:
        proposals = [
            [Proposal(c.start, c.end, tuple(c.replacement)) for c in each] for each in made
        ]
        changes = []
        for (start, end, tokens), _, voters in elect(tally(tuple(reading), proposals), self._rule):
            parts = [_nearest(made[voter], start) for voter in voters]
            confidence = fmean(part.confidence for part in parts)
            changes.append(Change(start, end, "".join(tokens), confidence, rule=parts[0].rule))
        return changes


def _nearest(changes: list[Change], start: int) -> Change:
    """The change that an elected edit came from. Tallying may have trimmed it or moved it left."""
    return next(change for change in changes if change.end > start or change.start >= start)
