"""Chooses a match's repair, or none, with the character n-gram model."""

from math import inf

from kanwu.correctors.corrector import Change, apply_changes
from kanwu.correctors.ngrams import BOUNDARY, ORDER, embedded_ngrams, log_probabilities
from kanwu.correctors.redundancy.patterns import Match
from kanwu.correctors.redundancy.templates import Template
from kanwu.text.spans import Span

_PREFERENCE = 8.0
"""In nats: how much better the other repair must read than the template's own."""
_LEAST_GAINS = {"balanced": -20.0, "thorough": -12.0}
"""Below this, the wording is established usage, or its repair would not read."""
_NO_CONTEXT = "\0" * (ORDER - 1)


def choose(reading: str, template: Template, match: Match) -> list[Span]:
    """The spans to delete; none if the sentence is best left as it is.

    A user's own template is never overruled: only its repair is chosen.
    """
    least = -inf if template.own else _LEAST_GAINS[template.level]
    gains = [(_gain(reading, repair), repair) for repair in match.repairs]
    ranked = [
        (gain - rank * _PREFERENCE, repair)
        for rank, (gain, repair) in enumerate(gains)
        if gain >= least
    ]
    return max(ranked)[1] if ranked else []


def _gain(reading: str, repair: list[Span]) -> float:
    """The log odds that the deleted words were put into the repaired sentence at random.

    Paying for those words keeps the longer deletion from always winning.
    """
    repaired = apply_changes(reading, [Change(*span, "", 1) for span in repair])
    before, after = (_fluency(BOUNDARY + text + BOUNDARY) for text in (reading, repaired))
    return after + sum(_fluency(reading[start:end]) for start, end in repair) - before


def _fluency(text: str) -> float:
    counts = embedded_ngrams().counts(_NO_CONTEXT + text)
    return float(log_probabilities(counts)[len(_NO_CONTEXT) :].sum())
