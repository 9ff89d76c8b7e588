"""Sentences with several corrections each, and how well a ranker orders them."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import StatisticsError, correlation, fmean
from typing import Annotated, NamedTuple

import msgspec

from kanwu.errors import KanwuError
from kanwu.scoring.comparison import compare
from kanwu.scoring.counts import Counts
from kanwu.scoring.edits import Annotations, annotate, require_alignable
from kanwu.scoring.json_lines import json_rows
from kanwu.text.files import read_lines


class Hypothesis(msgspec.Struct, frozen=True):
    text: str
    f05: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None


class Listing(msgspec.Struct, frozen=True, omit_defaults=True):
    """A source with candidates, and perhaps its references."""

    source: str
    hypotheses: tuple[Hypothesis, ...]
    targets: tuple[str, ...] = ()
    idx: int | str | None = None

    @property
    def texts(self) -> list[str]:
        return [each.text for each in self.hypotheses]

    def truths(self) -> list[float] | None:
        """Each candidate's F0.5: as stored, or else by the references. None if neither is here."""
        stored = [each.f05 for each in self.hypotheses if each.f05 is not None]
        if len(stored) == len(self.hypotheses):
            return stored
        return sentence_scores(self.source, self.targets, self.texts) if self.targets else None


_Candidates = tuple[Hypothesis | str, ...] | None


class _Row(msgspec.Struct):
    """Our keys and the track's, whose report spells one of them `hpys`."""

    source: str | None = None
    src: str | None = None
    candidates: _Candidates = None
    hypotheses: _Candidates = None
    hyps: _Candidates = None
    hpys: _Candidates = None
    targets: tuple[str, ...] = ()
    idx: int | str | None = None


def read_listings(path: Path) -> list[Listing]:
    """Read a JSON array or one JSON object, or one object a line."""
    lines = read_lines(path)
    text = "\n".join(lines).strip()
    if text.startswith("[") or text.partition("\n")[0].strip() == "{":
        try:
            whole = msgspec.json.decode(text, type=list[_Row] | _Row)
        except (msgspec.DecodeError, RecursionError) as error:
            raise KanwuError(f"{path}: {error}") from error
        rows = whole if isinstance(whole, list) else [whole]
    else:
        rows = list(json_rows(path, lines, _Row))
    if not rows:
        raise KanwuError(f"{path} holds no sentences")
    return [_listing(row, f"{path}: sentence {number}") for number, row in enumerate(rows, 1)]


def _listing(row: _Row, name: str) -> Listing:
    source = row.src if row.source is None else row.source
    lists = [x for x in (row.candidates, row.hypotheses, row.hyps, row.hpys) if x is not None]
    if source is None or len(lists) != 1:
        raise KanwuError(
            f"{name} needs `source` or `src`, and one of `candidates`, `hypotheses` and `hyps`"
        )
    hypotheses = (Hypothesis(each) if isinstance(each, str) else each for each in lists[0])
    return Listing(source, tuple(hypotheses), row.targets, row.idx)


def _annotated(source: str, texts: Sequence[str]) -> Annotations:
    require_alignable(source, texts)
    return annotate(source, texts)


def sentence_scores(source: str, targets: Sequence[str], outputs: Sequence[str]) -> list[float]:
    """Each output's F0.5 against the reference that suits it best. No edit, of none, scores 1."""
    if not targets:
        return [0.0] * len(outputs)
    wanted = _annotated(source, targets)
    counts = (compare([([edits], wanted)]) for edits in _annotated(source, outputs))
    return [1.0 if each == Counts() else each.f(0.5) for each in counts]


class Outcome(NamedTuple):
    """What a ranker makes of a listing: its pick, and a score for each hypothesis."""

    listing: Listing
    pick: str
    scores: Sequence[float]


def measures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """Those that the truth given allows, from 0 to 1.

    P, R and F0.5 are of all the picks' edits together, and need references. Pearson is over all
    hypotheses. Without references, picking a source that is not listed adds 0 to the mean.
    """
    found: dict[str, float] = {}
    if judged := [(listing, pick) for listing, pick, _ in outcomes if listing.targets]:
        counts = compare(
            (_annotated(each.source, [pick]), _annotated(each.source, each.targets))
            for each, pick in judged
        )
        found |= {"P": counts.precision, "R": counts.recall, "F0.5": counts.f(0.5)}
    picked: list[float] = []
    predicted: list[float] = []
    true: list[float] = []
    for listing, pick, scores in outcomes:
        if truths := listing.truths():
            predicted += scores
            true += truths
            if pick in listing.texts:
                picked.append(truths[listing.texts.index(pick)])
            else:
                picked += sentence_scores(listing.source, listing.targets, [pick])
    if picked:
        found["mean F0.5"] = fmean(picked)
    with suppress(StatisticsError):  # too few scores, or all the same
        found["Pearson"] = correlation(predicted, true)
    return found
