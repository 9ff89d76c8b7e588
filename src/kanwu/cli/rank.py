"""`kanwu rank`: score and order any corrections of each sentence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from cyclopts import Parameter, validators

from kanwu.checker import ranking
from kanwu.checker.batches import default_threads, map_batches
from kanwu.checker.ranking import Candidate
from kanwu.cli.progress import ProgressBar
from kanwu.cli.terminal import counted, emit, tell
from kanwu.errors import KanwuError
from kanwu.scoring.candidates import Hypothesis, Listing, Outcome, measures, read_listings
from kanwu.scoring.pairs import read_outputs, read_pairs, read_sources, squeeze


def rank(
    file: Path,
    /,
    *outputs: Path,
    references: Path | None = None,
    format: Literal["text", "json"] = "text",
    model: str | None = None,
    threads: Annotated[int | None, Parameter(validator=validators.Number(gt=0))] = None,
) -> None:
    """Print the best correction of each sentence, which may be the sentence as it is.

    Where references or true scores are given, the picks' F0.5 and the Pearson correlation follow
    on standard error.

    Parameters
    ----------
    file
        Sentences with their candidates, as JSON or JSON Lines. With OUTPUTS, the sentences that
        the systems were given: one a line, or a data set as for kanwu score.
    outputs
        Each system's output.
    references
        A data set with the right forms of the sentences, if FILE lacks them.
    format
        The picks, one a line; or one JSON object a line, with every candidate's score and edits.
    model
        A ranker's folder, in place of the embedded one.
    threads
        How many sentences are ranked at once.
    """
    listings = _from_outputs(file, outputs) if outputs else read_listings(file)
    if references:
        listings = _with_targets(listings, references)

    def work(batch: list[Listing]) -> list[list[Candidate]]:
        given = Counter if outputs else list
        return [ranking.rank(each.source, given(each.texts), model=model) for each in batch]

    bar = ProgressBar(len(listings))
    outcomes, lines = [], []
    try:
        for listing, found in map_batches(work, listings, threads or default_threads()):
            scores = {each.text: each.score for each in found}
            outcomes.append(Outcome(listing, found[0].text, [scores[t] for t in listing.texts]))
            lines.append(_json(listing, found) if format == "json" else _one_line(found[0].text))
            bar.advance(1)
    finally:
        bar.hide()
    emit(b"\n".join([*lines, b""]))
    if figures := measures(outcomes):
        kept = sum(each.pick == each.listing.source for each in outcomes)
        tell(f"{counted(len(outcomes), 'sentence')}, {kept:,} kept as written")
        for name, value in figures.items():
            tell(f"{name} {value:.3f}" if name == "Pearson" else f"{name} {100 * value:.1f}")


def _from_outputs(sources: Path, outputs: Sequence[Path]) -> list[Listing]:
    pairs = read_sources(sources)
    versions = [read_outputs(path, [pair.source for pair in pairs]) for path in outputs]
    return [
        Listing(pair.source, tuple(map(Hypothesis, texts)), pair.targets)
        for pair, *texts in zip(pairs, *versions, strict=True)
    ]


def _with_targets(listings: Sequence[Listing], path: Path) -> list[Listing]:
    targets = {squeeze(pair.source): pair.targets for pair in read_pairs(path)}
    for number, listing in enumerate(listings, 1):
        if squeeze(listing.source) not in targets:
            raise KanwuError(f"{path} lacks sentence {number}, {listing.source[:30]!r}")
    return [msgspec.structs.replace(x, targets=targets[squeeze(x.source)]) for x in listings]


def _json(listing: Listing, found: Sequence[Candidate]) -> bytes:
    named = {} if listing.idx is None else {"idx": listing.idx}
    candidates = list(map(asdict, found))
    return msgspec.json.encode(named | {"source": listing.source, "candidates": candidates})


def _one_line(text: str) -> bytes:
    return " ".join(text.splitlines()).encode()
