"""Runs a model over labelled sentences, and notes which of the edits it considers are right."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import msgspec
from rapidfuzz.distance import Levenshtein

from kanwu.checker.batches import default_threads, map_batches
from kanwu.correctors.judge import Step
from kanwu.correctors.manifest import TaggerSpec
from kanwu.correctors.spec import ByLevel
from kanwu.correctors.suspects import Candidate
from kanwu.correctors.tagger import TaggerCorrector
from kanwu.text.edit import Writer
from kanwu.text.script import simplified_reading
from kanwu.text.tokens import LONGEST


class Example(NamedTuple):
    source: str
    targets: Sequence[str]
    writer: Writer = "native"
    weight: float = 1.0
    spelling_only: bool = False
    """Its labels say nothing of missing and extra characters."""


class Lesson(NamedTuple):
    candidate: Candidate
    right: bool
    example: Example


class _Recorder:
    """A judge that notes every candidate, and leaves the decision to the networks."""

    def __init__(self) -> None:
        self.seen: list[tuple[Step, Candidate]] = []

    def confidences(self, step: Step, candidates: Sequence[Candidate]) -> list[float]:
        self.seen += [(step, dataclasses.replace(candidate)) for candidate in candidates]
        return [candidate.probability for candidate in candidates]


def gather(
    folder: Path, spec: TaggerSpec, examples: Iterable[Example], errata: Mapping[str, str]
) -> dict[Step, list[Lesson]]:
    """The lessons for each step, from a more trusting run of the model than any level makes."""
    trusting = msgspec.structs.replace(
        spec,
        judge=None,
        suspicion=ByLevel(cautious=0.01, balanced=0.01, thorough=0.01),
        thresholds=ByLevel(cautious=0.1, balanced=0.1, thorough=0.1),
    )
    corrector = TaggerCorrector(folder, trusting)
    corrector.judge = recorder = _Recorder()
    known = {simplified_reading(example.source): example for example in examples}

    def read(readings: list[str]) -> list[str]:
        for writer in {known[reading].writer for reading in readings}:
            corrector.round([r for r in readings if known[r].writer == writer], "balanced", writer)
        return readings

    for _ in map_batches(read, (r for r in known if 0 < len(r) <= LONGEST), default_threads()):
        pass
    lessons: dict[Step, list[Lesson]] = defaultdict(list)
    # Sorted, because threads finish in any order.
    for step, candidate in sorted(recorder.seen, key=lambda seen: seen[1].reading):
        example = known[candidate.reading]
        if not example.spelling_only or len(candidate.original) == len(candidate.replacement):
            targets = (_mended(simplified_reading(target), errata) for target in example.targets)
            right = any(_nears(candidate, target) for target in targets)
            lessons[step].append(Lesson(candidate, right, example))
    return dict(lessons) | {"reread": list(_only_whole(lessons["reread"]))}


def _only_whole(lessons: Iterable[Lesson]) -> Iterator[Lesson]:
    """Half of a right edit is wrong: it would leave half of a doubled word, or of a swap."""
    for _, group in groupby(lessons, lambda lesson: lesson.candidate.reading):
        alike = list(group)
        wholes = [each.candidate for each in alike if each.right]
        for lesson in alike:
            inside = any(map(lesson.candidate.is_part_of, wholes))
            yield lesson._replace(right=False) if inside else lesson


def _mended(reading: str, errata: Mapping[str, str]) -> str:
    for wrong, right in errata.items():
        reading = reading.replace(wrong, right)
    return reading


def _nears(candidate: Candidate, target: str) -> bool:
    """Whether every step of the edit brings the sentence nearer to `target`."""
    steps = Levenshtein.distance(candidate.original, candidate.replacement)
    before = Levenshtein.distance(candidate.reading, target)
    return Levenshtein.distance(candidate.fixed, target) == before - steps
