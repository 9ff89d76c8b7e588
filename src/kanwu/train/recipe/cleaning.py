"""Corrects a corpus with a model, so that the next one does not learn the corpus's errors."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from kanwu.checker.checker import Checker
from kanwu.correctors.manifest import TaggerSpec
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
_DRY_RUN_LINES = 200


def clean(stage: CleaningStage, corpus: Sequence[str], output: Path) -> None:
    """Write `corpus` to `output`, corrected, going on from wherever an earlier try stopped."""
    draft = output.with_suffix(".draft")
    with draft.open("a+b") as file, tempfile.TemporaryDirectory() as scratch:
        file.seek(0)
        whole = [len(line) for line in file if line.endswith(b"\n")]
        file.truncate(sum(whole))
        rest = corpus[len(whole) :]
        model = _export(stage.start, Path(scratch)) if stage.start else None
        checker = Checker(language="zh", level=stage.level, only=MODEL_KINDS, model=model)
        changed = 0
        with progress_bar(stage.name, len(rest)) as reach:
            for done, (line, edits) in enumerate(zip(rest, checker.check_many(rest), strict=True)):
                reach(done)
                file.write(edit.apply_edits(line, edits).encode() + b"\n")
                changed += bool(edits)
    draft.replace(output)
    say(f"{stage.name}: corrected {changed} of {sum(map(bool, rest))} sentences")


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
