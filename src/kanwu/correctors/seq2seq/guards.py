"""From a decoder's output to changes that are safe to offer, each with a confidence."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from kanwu.correctors.changes import Replacement
from kanwu.correctors.corrector import Change
from kanwu.correctors.seq2seq.pieces import Codec, Pieces
from kanwu.correctors.seq2seq.search import Output

_FEW = 5
"""An output that changes over half of the units, and more than these, is no correction."""


class Language(NamedTuple):
    align: Callable[[str, str], list[Replacement]]
    units: Callable[[str], list[str]]
    """A text's characters or words."""
    most_units: int
    """That one change may take out or put in. Those that only move do not count."""
    editable: re.Pattern[str]
    """Matches the whole of what a change takes out, and of what it puts in."""


class _Departure(NamedTuple):
    """A stretch of the text where the decoder did not copy, and how likely its way through was."""

    start: int
    end: int
    score: float


def safe_changes(
    text: str, pieces: Pieces, output: Output, codec: Codec, language: Language
) -> list[Change]:
    ids = [written.token for written in output[:-1]]
    if ids == pieces.ids:
        return []
    corrected = "".join(_parts(text, pieces, ids, codec))
    old, new = language.units(text), language.units(corrected)
    if Levenshtein.distance(old, new) > max(_FEW, len(old) // 2):
        return []
    departures = list(_departures(pieces, output))
    unknown = [(pieces.edges[i], pieces.edges[i + 1]) for i in pieces.unknown]
    return [
        Change(start, end, replacement, _confidence(start, end, departures))
        for start, end, replacement in language.align(text, corrected)
        if _is_modest(text, start, end, replacement, language)
        and not any(first < end and start < last for first, last in unknown)
    ]


def _parts(text: str, pieces: Pieces, ids: Sequence[int], codec: Codec) -> Iterator[str]:
    """Copied tokens keep their own text, so what the tokeniser normalises or loses is unchanged."""
    steps = Levenshtein.opcodes(pieces.ids, ids)
    for copied, group in groupby(steps, lambda step: step.tag == "equal"):
        run = list(group)
        start, first = run[0].src_start, run[0].dest_start
        if not copied:
            yield codec.decode(ids[first : run[-1].dest_end], after=ids[:first])
            continue
        if first and not start and codec.decode([ids[first]], after=ids[:first]).startswith(" "):
            yield " "  # the first word had none
        yield text[pieces.edges[start] : pieces.edges[run[-1].src_end]]
    yield text[pieces.edges[-1] :]


def _departures(pieces: Pieces, output: Output) -> Iterator[_Departure]:
    """Each takes in the copied token after it, which settles what kind of edit it was."""
    source = [*pieces.ids, output[-1].token]
    away = [written.token != source[written.at] for written in output]
    for departed, group in groupby(range(len(output)), away.__getitem__):
        if departed:
            run = list(group)
            way = output[run[0] : run[-1] + 2]
            edges = [pieces.edges[written.at] for written in way]
            yield _Departure(min(edges), max(edges), sum(written.score for written in way))


def _confidence(start: int, end: int, departures: Sequence[_Departure]) -> float:
    """The probability of the departures that a change touches, or else of the nearest."""
    gaps = [max(each.start - end, start - each.end, 0) for each in departures]
    near = (each for each, gap in zip(departures, gaps, strict=True) if gap == min(gaps))
    return min(math.exp(sum(each.score for each in near)), 1.0)


def _is_modest(text: str, start: int, end: int, new: str, language: Language) -> bool:
    if not all(map(language.editable.fullmatch, (text[start:end], new))):
        return False
    removed, added = language.units(text[start:end]), language.units(new)
    if not removed:
        beside = (
            language.units(text[:start])[-len(added) :],
            language.units(text[end:])[: len(added)],
        )
        if added in beside:
            return False
    return max(len(removed), len(added)) <= language.most_units or sorted(removed) == sorted(added)
