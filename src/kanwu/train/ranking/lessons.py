"""Lists of candidates as a ranker reads them, with the truth about each."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from kanwu.checker.versions import Tokenised, version_of
from kanwu.correctors.ranking.estimate import SOURCE, Estimate, Patch, Poll, Version, best_first
from kanwu.errors import KanwuError
from kanwu.scoring.candidates import Listing, Outcome, measures, read_listings
from kanwu.text.tokens import LONGEST
from kanwu.train.scores import Score


class Lesson(NamedTuple):
    listing: Listing
    reading: str
    versions: list[Version]
    """One for each hypothesis."""
    truths: dict[Version, float]
    """Each version's F0.5, and the source's."""
    right: set[Patch]
    """The patches that a reference makes."""

    @property
    def poll(self) -> Poll:
        return {version: int(version != SOURCE) for version in self.truths}


def read_lessons(files: Iterable[str], first: int | None = None) -> list[Lesson]:
    """The lists whose source fits a network, among the `first` of each file."""
    lessons = []
    for file in files:
        for listing in read_listings(Path(file))[:first]:
            if (truths := listing.truths()) is None:
                raise KanwuError(f"{file}: every list needs `targets`, or each candidate an `f05`")
            if truths and 0 < len((source := Tokenised.of(listing.source)).reading) <= LONGEST:
                lessons.append(_lesson(listing, source, truths))
    return lessons


def _lesson(listing: Listing, source: Tokenised, scores: Sequence[float]) -> Lesson:
    versions = [version_of(source, Tokenised.of(text)) for text in listing.texts]
    references = [version_of(source, Tokenised.of(text)) for text in listing.targets]
    truths = {SOURCE: float(SOURCE in references)} | dict(zip(versions, scores, strict=True))
    # The track's files have no references, but a perfect candidate is one.
    references += [version for version, truth in truths.items() if truth == 1]
    return Lesson(listing, source.reading, versions, truths, {p for r in references for p in r})


def dev_scores(
    lessons: Sequence[Lesson], estimate: Callable[[str, Poll], Mapping[Version, Estimate]]
) -> dict[str, Score]:
    """The F0.5 of the picks, and the correlation with the true scores."""
    if not lessons:
        return {}
    outcomes = []
    for lesson in lessons:
        estimates = estimate(lesson.reading, lesson.poll)
        texts = dict(zip(lesson.versions, lesson.listing.texts, strict=True))
        pick = texts.get(best_first(estimates)[0], lesson.listing.source)
        scores = [estimates[version].score for version in lesson.versions]
        outcomes.append(Outcome(lesson.listing, pick, scores))
    found = measures(outcomes)
    return {
        "picks": Score(100 * found.get("F0.5", found["mean F0.5"]), measure="F0.5"),
        "scores": Score(100 * found.get("Pearson", 0), measure="Pearson"),
    }
