"""The stage that trains the English tagger."""

import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from kanwu.correctors.english.pieces import Pieces
from kanwu.correctors.english.tables import TABLES, Tables
from kanwu.correctors.english.tags import FIXED_TAGS, KEEP, OTHER
from kanwu.errors import KanwuError
from kanwu.text.english_words import split_words
from kanwu.text.tokens import LONGEST
from kanwu.train.data.corpus import read_all_pairs, text_lines
from kanwu.train.english.confusions import Confusions
from kanwu.train.english.counts import build_counts
from kanwu.train.english.examples import Batch, Collator, Examples
from kanwu.train.english.export import export_english
from kanwu.train.english.labels import Labelled, Labeller
from kanwu.train.english.lexicon import build_lexicon
from kanwu.train.english.network import EnglishTagger
from kanwu.train.english.noise import Noiser
from kanwu.train.english.objective import EnglishTagging
from kanwu.train.english.starts import from_encoder, from_stage, state_of
from kanwu.train.english.usage import Usage
from kanwu.train.loop import accelerator, train
from kanwu.train.recipe.kind import Job, Kind
from kanwu.train.scores import Score
from kanwu.train.settings import Count, Files, Share, Training, Whole

_DEV_ROWS = 32
_NARROWING_BATCHES, _NARROWING_TOKENS = 16, 2048


class EnglishStage(Training, frozen=True, kw_only=True, tag="english"):
    teacher: str | None = None
    words: Files = ()
    depth: Count = 8
    frozen_layers: Whole = 2
    inner: Count | None = None
    real: Share = 0.25
    learner: Share = 0.7

    def check(self) -> None:
        if self.start is None:
            raise KanwuError(f"stage {self.name} needs an encoder or an earlier stage as `start`")
        if self.frozen_layers >= self.depth:
            raise KanwuError(f"stage {self.name} has no layer left to train")
        super().check()


def prepare(stage: EnglishStage) -> tuple[EnglishTagging, Examples, Tables]:
    assert stage.start is not None
    if stage.start.endswith(".safetensors"):
        tagger, tables = from_stage(Path(stage.start))
        confusions = Confusions(tables.lexicon)
    else:
        if not stage.words:
            raise KanwuError(f"stage {stage.name} needs `words`: lists of rightly spelt words")
        lexicon = build_lexicon(stage.words)
        confusions = Confusions(lexicon)
        actions = [*FIXED_TAGS, *sorted(confusions.tags)]
        insertions = [KEEP, OTHER, *sorted(confusions.insertions)]
        tables = Tables([], actions, insertions, lexicon)
        tagger, tables = from_encoder(
            stage.start, tables, stage.depth, stage.frozen_layers, stage.int8_step
        )
    collator = Collator(Pieces(tables.pieces, tables.lexicon), tables.actions, tables.insertions)
    clean = list(_clean(stage.text))
    usage = Usage(clean, tables.lexicon)
    labeller = Labeller(tables.actions, tables.insertions, usage)
    real = list(_real(stage.pairs, labeller, collator))
    if not (
        any(0 < collator.size(words) < LONGEST // 2 and words for words in clean)
        or any(right for _, right in real)
    ):
        raise KanwuError(f"stage {stage.name} has no sentences to train on")
    dev = {
        f"{Path(file).parent.name}/{Path(file).stem}": _dev(
            file, labeller, collator, stage.dev_sentences
        )
        for file in stage.dev
    }
    noiser = Noiser(usage, confusions)
    examples = Examples(clean, real, noiser, labeller, collator, stage.real, stage.learner)
    if stage.inner:
        random = Random(stage.seed)
        size = min(stage.batch_tokens, _NARROWING_TOKENS)
        batches = (examples(random, size) for _ in range(_NARROWING_BATCHES))
        tagger.narrow(stage.inner, lambda: [tagger(*batch[:3]) for batch in batches])
    return EnglishTagging(tagger, dev, _teacher(stage, tables)), examples, tables


def _teacher(stage: EnglishStage, tables: Tables) -> EnglishTagger | None:
    if stage.teacher is None:
        return None
    teacher, its = from_stage(Path(stage.teacher))
    if any(
        getattr(its, key) != getattr(tables, key) for key in ("pieces", "actions", "insertions")
    ):
        raise KanwuError(f"stage {stage.name}: the teacher has other pieces or other tags")
    return teacher


def _run(job: Job[EnglishStage]) -> dict[str, Score]:
    objective, examples, tables = prepare(job.stage)
    scores = train(objective, examples, job.stage, job.checkpoint)
    job.keep(state_of(objective.tagger))
    if accelerator().is_main_process:
        (job.folder / TABLES).write_bytes(msgspec.json.encode(tables))
    return scores


def _clean(files: Sequence[str]) -> Iterator[list[str]]:
    for file in files:
        for line in text_lines(Path(file)):
            yield list(map(sys.intern, split_words(line)))
        yield []


def _real(
    files: Sequence[str], labeller: Labeller, collator: Collator
) -> Iterator[tuple[Labelled, list[str]]]:
    for doc, pairs in groupby(read_all_pairs(files), lambda pair: pair.doc):
        for pair in pairs:
            wrong, right = split_words(pair.source), split_words(pair.targets[0])
            if wrong and right and max(map(collator.size, (wrong, right))) < LONGEST // 1.5:
                yield labeller.label(wrong, right), right
            if doc is None:
                yield Labelled([], [], []), []
        yield Labelled([], [], []), []


def _dev(file: str, labeller: Labeller, collator: Collator, most: int) -> list[Batch]:
    sentences = [each for each, right in _real([file], labeller, collator) if right]
    sample = Random(0).sample(sentences, min(len(sentences), most))
    rows = [[each] for each in sorted(sample, key=lambda each: len(each.words))]
    parts = (rows[first : first + _DEV_ROWS] for first in range(0, len(rows), _DEV_ROWS))
    return [collator.batch(part, [True] * len(part)) for part in parts]


def _export(job: Job[EnglishStage], jobs: Sequence[Job[Any]], folder: Path) -> None:
    tagger, tables = from_stage(job.weights)
    counts = build_counts(Usage(_clean(job.stage.text), tables.lexicon))
    export_english(tagger, tables, counts, job.stage.int8_step, folder)


ENGLISH = Kind(EnglishStage, _run, _export)
