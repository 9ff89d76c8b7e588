"""Gives a model folder a judge, and scores it on sentences that each fit has not seen."""

import random
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import get_args

import msgspec

from kanwu.checker.checker import Checker
from kanwu.correctors.judge import Step
from kanwu.correctors.manifest import read_manifest
from kanwu.correctors.ngrams import Ngrams
from kanwu.correctors.spec import ByLevel
from kanwu.errors import KanwuError
from kanwu.scoring.pairs import Pair, same_length
from kanwu.scoring.scores import score
from kanwu.text.edit import Kind, Level, apply_edits
from kanwu.train.data.corpus import read_all_pairs, read_corpus, split
from kanwu.train.data.documents import prose
from kanwu.train.export import write_manifest
from kanwu.train.judge.lessons import Example, Lesson, gather
from kanwu.train.judge.ngrams import write_ngrams
from kanwu.train.judge.trees import fit_trees
from kanwu.train.noise.noiser import Noiser
from kanwu.train.progress import say

_TREES, _NGRAMS = "judge.json", "ngrams.npy"
_PLANTED_RATE = 0.03
_PLANTED_WEIGHT = 0.1
"""The taggers were trained on planted errors, so those say less about them than real ones do."""


class JudgeSettings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A recipe's [judge] table. The taggers must have seen none of these files but `text`."""

    text: tuple[str, ...]
    pairs: tuple[str, ...] = ()
    spelling_pairs: tuple[str, ...] = ()
    learner_spelling_pairs: tuple[str, ...] = ()
    clean: tuple[str, ...] = ()
    plant_in: tuple[str, ...] = ()
    planted: int = 4000
    documents: tuple[str, ...] = ()
    per_document: int = 16
    errata: dict[str, str] = {}
    """Errors that the files' labels miss: a fragment of a reading, and its right form."""
    thresholds: ByLevel = ByLevel(cautious=0.9, balanced=0.65, thorough=0.35)
    folds: int = 4
    seed: int = 0


def add_judge(folder: Path, settings: JudgeSettings) -> None:
    """Fit a judge to the tagger in `folder`, and write it there. Paths in `settings` are full."""
    manifest = read_manifest(folder)
    if not (spec := manifest.speller):
        raise KanwuError("only a tagger can have a judge")
    say("judge: counting n-grams")
    write_ngrams(filter(None, read_corpus(settings.text)), folder / _NGRAMS)
    say("judge: reading the examples")
    labelled = dict(_labelled(settings))
    examples = [*_unlabelled(settings), *(each for rows in labelled.values() for each in rows)]
    lessons = gather(folder, spec, examples, settings.errata)
    judged = msgspec.structs.replace(
        spec, judge=_TREES, ngrams=(_NGRAMS,), thresholds=settings.thresholds
    )
    write_manifest(folder, manifest.with_speller(judged))
    if settings.folds > 1:
        _score_out_of_fold(folder, lessons, labelled, settings.folds)
    write_trees(folder, lessons)


def _labelled(settings: JudgeSettings) -> Iterator[tuple[str, list[Example]]]:
    for file in settings.pairs:
        yield file, [Example(pair.source, pair.targets) for pair in read_all_pairs([file])]
    for file in (*settings.spelling_pairs, *settings.learner_spelling_pairs):
        pairs: list[Pair] = same_length(read_all_pairs([file]))
        examples = [Example(pair.source, pair.targets, spelling_only=True) for pair in pairs]
        if file in settings.learner_spelling_pairs:
            examples = [example._replace(writer="learner") for example in examples]
        yield file, examples


def _unlabelled(settings: JudgeSettings) -> Iterator[Example]:
    yield from (Example(line, [line]) for line in read_corpus(settings.clean) if line)
    rng, noiser = random.Random(settings.seed), Noiser()
    lines = list(filter(None, read_corpus(settings.plant_in)))
    for line in rng.sample(lines, min(settings.planted, len(lines))):
        if (faulty := noiser.plant(line, rng, _PLANTED_RATE).text) != line:
            yield Example(faulty, [line], weight=_PLANTED_WEIGHT)
    for file in settings.documents:
        lines = [line for text in prose(Path(file)) for line in split(text)]
        for line in rng.sample(lines, min(settings.per_document, len(lines))):
            yield Example(line, [line])


def write_trees(folder: Path, lessons: Mapping[Step, Sequence[Lesson]]) -> None:
    if len({lesson.right for lesson in lessons.get("reread", ())}) < 2:
        raise KanwuError("the judge needs examples of both right and wrong edits: give it more")
    ngrams = Ngrams([folder / _NGRAMS])
    trees = {step: fit_trees(step, lessons[step], ngrams) for step in sorted(lessons)}
    (folder / _TREES).write_bytes(msgspec.json.encode(trees))


def _fold(example: Example, folds: int) -> int:
    return zlib.crc32(example.targets[0].encode()) % folds


def _score_out_of_fold(
    folder: Path,
    lessons: Mapping[Step, Sequence[Lesson]],
    labelled: Mapping[str, Sequence[Example]],
    folds: int,
) -> None:
    """Check each fold with a judge that was fitted to the others, and print the scores."""
    results: dict[tuple[str, Level], list[tuple[str, Sequence[str], str]]] = {
        (file, level): [] for file in labelled for level in get_args(Level)
    }
    for fold in range(folds):
        say(f"judge: fold {fold + 1} of {folds}")
        others = {
            step: [each for each in rows if _fold(each.example, folds) != fold]
            for step, rows in lessons.items()
        }
        write_trees(folder, others)
        for (file, level), triples in results.items():
            triples += _checked(
                folder, level, [e for e in labelled[file] if _fold(e, folds) == fold]
            )
    for (file, level), triples in results.items():
        scores = score(triples)
        print(
            f"{'/'.join(Path(file).parts[-2:])}, {level}, out of fold: "
            f"sentence F1 {100 * scores.sentence_correction.f1:.1f}, "
            f"correct sentences changed {scores.false_positive_rate:.1%}"
        )


def _checked(
    folder: Path, level: Level, examples: Sequence[Example]
) -> Iterator[tuple[str, Sequence[str], str]]:
    if not examples:
        return
    first = examples[0]
    only = {"spelling"} if first.spelling_only else set(get_args(Kind)) - {"punctuation"}
    checker = Checker(model=folder, level=level, writer=first.writer, only=only)  # type: ignore[arg-type]
    found = checker.check_many(example.source for example in examples)
    for example, edits in zip(examples, found, strict=True):
        yield example.source, example.targets, apply_edits(example.source, edits)
