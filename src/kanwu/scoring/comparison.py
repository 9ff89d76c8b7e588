"""Counts a system's edits against several annotators', as ERRANT and ChERRANT do."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product

from kanwu.scoring.blocks import Block, Mark, document_key
from kanwu.scoring.counts import Counts

type _Versions[Edit] = Sequence[Sequence[Edit]]
"""One sentence's edits, by each annotator or system."""


@dataclass(frozen=True)
class Comparison:
    """The counts of each document, or of each sentence that is in none, and of each type."""

    parts: list[Counts]
    types: dict[str, Counts]

    @property
    def total(self) -> Counts:
        return sum(self.parts, Counts())

    def of_type(self, name: str) -> Counts:
        """The counts of a type such as R:VERB:TENSE, or of a whole VERB:TENSE or R."""
        named = (c for type, c in self.types.items() if name in (type, *type.split(":", 1)))
        return sum(named, Counts())


def compare[Edit: Hashable](sentences: Iterable[tuple[_Versions[Edit], _Versions[Edit]]]) -> Counts:
    """Add up each sentence's proposed and wanted edits.

    Of several references, the one counts that is best for the running total.
    """
    return sum((_counts(*both) for both in _chosen(sentences)), Counts())


def compare_blocks(proposed: Sequence[Block], wanted: Sequence[Block]) -> Comparison:
    """As `compare`. A wrong edit counts under its own type, any other under the annotator's."""
    both = ((made.versions, right.versions) for made, right in zip(proposed, wanted, strict=True))
    chosen = list(_chosen(both))
    return Comparison(by_document(wanted, (_counts(*each) for each in chosen)), _by_type(chosen))


def by_document(blocks: Iterable[Block], counts: Iterable[Counts]) -> list[Counts]:
    """The sums of the blocks' counts."""
    runs = groupby(zip(blocks, counts, strict=True), lambda each: document_key(each[0].doc))
    return [sum((each for _, each in run), Counts()) for _, run in runs]


def _chosen[Edit: Hashable](
    sentences: Iterable[tuple[_Versions[Edit], _Versions[Edit]]],
) -> Iterator[tuple[Sequence[Edit], Sequence[Edit]]]:
    total = Counts()
    for proposed, wanted in sentences:
        best = max(
            product(proposed, wanted),
            key=lambda both: _merit(total + _counts(*both)),
            default=((), ()),
        )
        total += _counts(*best)
        yield best


def _merit(counts: Counts) -> tuple[float, ...]:
    """The reference scorers compare F0.5 to four places, and hold 0 of 0 to be perfect."""
    f = round(counts.f(0.5), 4) if counts != Counts() else 1.0
    return f, counts.tp, -counts.fp, -counts.fn


def _counts[Edit: Hashable](proposed: Sequence[Edit], wanted: Sequence[Edit]) -> Counts:
    """An edit that is listed twice counts twice."""
    made, right = set(proposed), set(wanted)
    found = sum(edit in made for edit in wanted)
    return Counts(found, sum(edit not in right for edit in proposed), len(wanted) - found)


def _by_type(chosen: Iterable[tuple[Sequence[Mark], Sequence[Mark]]]) -> dict[str, Counts]:
    types: defaultdict[str, Counts] = defaultdict(Counts)
    for proposed, wanted in chosen:
        made, right = set(proposed), set(wanted)
        for mark in wanted:
            types[mark.type] += Counts(tp=1) if mark in made else Counts(fn=1)
        for mark in proposed:
            if mark not in right:
                types[mark.type] += Counts(fp=1)
    return dict(sorted(types.items()))
