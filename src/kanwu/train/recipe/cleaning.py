"""Corrects a corpus with a model, so that the next one does not learn the corpus's errors."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from kanwu.checker.settings import make_settings
from kanwu.corpus.job import correct_corpus
from kanwu.corpus.plan import make_plan
from kanwu.corpus.table import Columns
from kanwu.correctors.manifest import TaggerSpec
from kanwu.formats.saving import save
from kanwu.text import edit
from kanwu.train.data.corpus import read_corpus
from kanwu.train.export import export_tagger, write_manifest
from kanwu.train.loop import accelerator
from kanwu.train.progress import progress_bar, say
from kanwu.train.recipe.kind import Job, Kind
from kanwu.train.recipe.starts import read_checkpoint
from kanwu.train.scores import Score
from kanwu.train.settings import CleaningStage
from kanwu.train.weights import Weights

MODEL_KINDS: tuple[edit.Kind, ...] = ("spelling", "missing", "extra", "order")
_CORPUS = "corpus.txt"
_COLUMNS = Columns(("text",))
_DRY_RUN_LINES = 200


def clean(stage: CleaningStage, corpus: Sequence[str], output: Path) -> None:
    """Write `corpus` to `output`, corrected, going on from wherever an earlier try stopped."""
    source, corrected = output.with_suffix(".jsonl"), output.with_suffix(".corrected.jsonl")
    with source.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"text": line}, ensure_ascii=False) + "\n" for line in corpus)
    plan, done = make_plan(source, corrected), 0
    with (
        tempfile.TemporaryDirectory() as scratch,
        progress_bar(stage.name, source.stat().st_size) as reach,
    ):

        def advance(size: int) -> None:
            nonlocal done
            reach(done := done + size)

        model = _export(stage.start, Path(scratch)) if stage.start else None
        settings = make_settings(language="zh", level=stage.level, only=MODEL_KINDS, model=model)
        summary = correct_corpus(plan, _COLUMNS, settings, overwrite=True, progress=advance)
    for error in summary.failures.values():
        raise error
    with corrected.open("rb") as rows:
        save(output, "".join(json.loads(row)[_COLUMNS.added[0]] + "\n" for row in rows).encode())
    for file_of_job in (source, corrected, plan.journal):
        file_of_job.unlink()
    say(f"{stage.name}: corrected {summary.total.changed} of {sum(map(bool, corpus))} sentences")


def _export(checkpoint: str, folder: Path) -> Path:
    tagger, tokens = read_checkpoint(checkpoint)
    export_tagger(Weights.of(tagger), folder, "tagger")
    write_manifest(folder, TaggerSpec(tagger="tagger"), tokens)
    return folder


def _run(job: Job[CleaningStage]) -> dict[str, Score]:
    if accelerator().is_main_process:
        corpus = read_corpus(job.stage.text)
        clean(job.stage, corpus[:_DRY_RUN_LINES] if job.dry else corpus, job.folder / _CORPUS)
    return {}


CLEANING = Kind(CleaningStage, _run, result=_CORPUS)
