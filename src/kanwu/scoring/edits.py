"""Character-level edit counts with several references, as ChERRANT computes them."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product

from opencc import OpenCC

from kanwu.scoring.counts import Counts
from kanwu.scoring.merge import Change, extract_changes
from kanwu.scoring.pairs import squeeze
from kanwu.scoring.scores import Triple
from kanwu.text.edit import OPAQUE
from kanwu.text.script import is_traditional

Annotations = Sequence[Sequence[Change]]
"""One sentence's edits, by each annotator or system."""

_GAP = "[缺失成分]"
"""MuCGEC's annotators write this one token for missing words that they cannot guess."""


def score_edits(triples: Iterable[Triple]) -> Counts:
    """The edit counts of plain sentences. Their `f(0.5)` is the usual figure."""
    return compare(
        (annotate(source, [output]), annotate(source, targets))
        for source, targets, output in triples
    )


def annotate(source: str, targets: Iterable[str]) -> Annotations:
    """The edits to each target. Whitespace is left out, and targets are read as simplified.

    So is a traditional source, where ChERRANT would count each of its characters as an error.
    """
    source = _tokens(source) if is_traditional(source, "") else squeeze(source)
    return [extract_changes(source, _tokens(target)) for target in targets]


def compare(sentences: Iterable[tuple[Annotations, Annotations]]) -> Counts:
    """Add up each sentence's proposed and wanted edits.

    Of several references, the one counts that is best for the running total.
    """
    total = Counts()
    for proposed, wanted in sentences:
        totals = (total + _counts(*both) for both in product(proposed, wanted))
        total = max(totals, key=lambda c: (_rounded_f(c), c.tp, -c.fp, -c.fn), default=total)
    return total


def _counts(proposed: Sequence[Change], wanted: Sequence[Change]) -> Counts:
    """An edit that is listed twice counts twice."""
    made, right = set(proposed), set(wanted)
    found = sum(change in made for change in wanted)
    return Counts(found, sum(change not in right for change in proposed), len(wanted) - found)


def _rounded_f(counts: Counts) -> float:
    """The reference scorer compares F0.5 to four places, and holds 0 of 0 to be perfect."""
    return round(counts.f(0.5), 4) if counts != Counts() else 1.0


def _tokens(text: str) -> str:
    simplified: str = _simplifier().convert(squeeze(text))
    return simplified.replace(_GAP, OPAQUE)


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")
