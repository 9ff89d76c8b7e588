"""Edit-level voting: which of several systems' edits to one sentence are made."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import tanh
from typing import Annotated, Literal, NamedTuple

import msgspec

Tokens = tuple[str, ...]
ErrorType = Literal["spelling", "grammar", "missing", "extra", "order", "punctuation"]
Count = Annotated[int, msgspec.Meta(ge=1)]


class Proposal(NamedTuple):
    """Put `tokens` in the place of the source's `start:end`."""

    start: int
    end: int
    tokens: Tokens


class Motion(NamedTuple):
    """A proposal, with the numbers of the systems that make it."""

    proposal: Proposal
    type: ErrorType
    voters: tuple[int, ...]


class _Rule(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    systems: Count


class Thresholds(_Rule, frozen=True, kw_only=True, tag="thresholds"):
    """An edit needs the votes that `by_type` names, or else `least`, or else a majority."""

    least: Count | None = None
    by_type: dict[ErrorType, Count] = {}

    def support(self, motion: Motion) -> float | None:
        """How strong a motion is; None if it fails."""
        needed = self.by_type.get(motion.type, self.least or self.systems // 2 + 1)
        return len(motion.voters) if len(motion.voters) >= needed else None


class Logistic(_Rule, frozen=True, kw_only=True, tag="logistic"):
    """A logistic regression over which systems make an edit, by type (Qorib et al. 2022)."""

    weights: dict[ErrorType, list[float]]
    """The bias, then each system's weight. An edit of a type that is not here fails."""
    cut: float = 0.5
    """The probability that an edit needs."""

    def __post_init__(self) -> None:
        if any(len(row) != 1 + self.systems for row in self.weights.values()):
            raise ValueError("each row of weights needs a bias and a weight for each system")

    def support(self, motion: Motion) -> float | None:
        if motion.type not in self.weights:
            return None
        bias, *weights = self.weights[motion.type]
        probability = (1 + tanh((bias + sum(weights[voter] for voter in motion.voters)) / 2)) / 2
        return probability if probability >= self.cut else None


Rule = Thresholds | Logistic


def tally(source: Tokens, systems: Sequence[Iterable[Proposal]]) -> list[Motion]:
    """Every edit that is proposed. Each system's proposals are sorted and do not overlap."""
    voters = defaultdict(list)
    for voter, proposals in enumerate(systems):
        for proposal in canonical(source, proposals):
            voters[proposal].append(voter)
    return [Motion(each, _type(source, each), tuple(made)) for each, made in voters.items()]


def elect(motions: Iterable[Motion], rule: Rule) -> list[Motion]:
    """The motions that pass, in order. Of two that conflict the stronger wins.

    Edits that only touch conflict too, because no system made them together. A tie goes to the
    earlier system.
    """
    passed = [(support, each) for each in motions if (support := rule.support(each)) is not None]
    elected = []
    taken: set[int] = set()
    for _, motion in sorted(passed, key=lambda each: (-each[0], each[1].voters)):
        places = range(motion.proposal.start, motion.proposal.end + 1)
        if taken.isdisjoint(places):
            taken.update(places)
            elected.append(motion)
    return sorted(elected)


def canonical(source: Tokens, proposals: Iterable[Proposal]) -> list[Proposal]:
    """One system's edits, written so that the same change by another system is equal to it.

    Edits that touch are one, and an insertion or deletion in a repeat stands as far left as it can.
    """
    joined: list[Proposal] = []
    for start, end, tokens in proposals:
        if joined and joined[-1].end == start:
            start, _, before = joined.pop()
            tokens = before + tokens
        joined.append(Proposal(start, end, tokens))
    result: list[Proposal] = []
    for start, end, tokens in joined:
        while start < end and tokens[-1:] == source[end - 1 : end]:
            end, tokens = end - 1, tokens[:-1]
        while start < end and tokens[:1] == source[start : start + 1]:
            start, tokens = start + 1, tokens[1:]
        if bool(tokens) == (start == end):
            floor = result[-1].end + 1 if result else 0
            while start > floor and source[start - 1] == (tokens or source[start:end])[-1]:
                start, end, tokens = start - 1, end - 1, tokens[-1:] + tokens[:-1]
        if tokens or start < end:
            result.append(Proposal(start, end, tokens))
    return result


def _type(source: Tokens, proposal: Proposal) -> ErrorType:
    old, new = source[proposal.start : proposal.end], proposal.tokens
    if all(unicodedata.category(char)[0] == "P" for char in "".join(old + new)):
        return "punctuation"
    if not (old and new):
        return "missing" if new else "extra"
    if sorted(old) == sorted(new):
        return "order"
    by_character = len(old) == len(new) and not "".join(old + new).isascii()
    return "spelling" if by_character else "grammar"
