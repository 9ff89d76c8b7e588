"""Corrects a data set, going on from wherever an earlier run stopped.

Each file is read twice. The first time, its texts are checked in batches, and each answer is kept
in a journal. The second time, the output is written from the file and those answers.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from kanwu.checker.settings import Settings
from kanwu.corpus.batches import Batch, batched
from kanwu.corpus.cluster import on_cluster
from kanwu.corpus.engine import Engine, in_this_process
from kanwu.corpus.journal import Counts, Journal, open_journal
from kanwu.corpus.plan import Plan, Task
from kanwu.corpus.table import Columns, Table
from kanwu.corpus.writing import write_output
from kanwu.errors import KanwuError

_COMMONEST = 10
_AFRESH = "give --overwrite to replace it, or name another output"


@dataclass
class Summary:
    """Of the whole job, earlier runs included."""

    files: dict[Task, Counts] = field(default_factory=dict)
    """Those that are finished."""
    failures: dict[Path, Exception] = field(default_factory=dict)
    commonest: list[tuple[str, str, int]] = field(default_factory=list)

    @property
    def total(self) -> Counts:
        return Counts(*map(sum, zip(*map(astuple, self.files.values()), strict=True)))


def correct_corpus(
    plan: Plan,
    columns: Columns,
    settings: Settings,
    *,
    ray: str | None = None,
    overwrite: bool = False,
    progress: Callable[[int], object] = lambda _: None,
) -> Summary:
    """`progress` is called with the bytes of input done since its last call.

    A file that cannot be read is among the summary's failures, and the others are still done.
    """
    summary, tables = Summary(), {}
    for task in plan.tasks:
        try:
            tables[task] = task.open(columns)
        except (KanwuError, OSError) as error:
            summary.failures[task.source] = error
    if not tables:
        return summary
    settings = replace(settings, level=settings.level or "cautious")
    with (
        on_cluster(settings, ray) if ray else in_this_process(settings) as engine,
        open_journal(plan.journal) as journal,
    ):
        own = {"field": ascii(columns.fields), "prefix": ascii(columns.prefix)}
        _begin(plan, journal, engine.identity | own, overwrite)
        _Run(journal, summary.failures, progress).run(tables, engine)
        summary.files = {task: counts for task in tables if (counts := journal.counts(task))}
        summary.commonest = journal.commonest(summary.files, _COMMONEST)
        if not summary.failures:
            journal.forget_answers()
    return summary


def _begin(plan: Plan, journal: Journal, identity: dict[str, str], overwrite: bool) -> None:
    """Refuse to replace or to mix with anything that this job did not make, unless told to."""
    changes = journal.changes(identity)
    if changes and journal.has_work():
        if not overwrite:
            what = " and ".join(changes)
            raise KanwuError(f"the output was begun with a different {what}: {_AFRESH}")
        for task in plan.tasks:
            task.target.unlink(missing_ok=True)
            task.rejects.unlink(missing_ok=True)
    for task in plan.tasks:
        if task.target.exists() and not (overwrite or journal.counts(task)):
            raise KanwuError(f"{task.target} is not from {task.source} as it is now: {_AFRESH}")
    if changes:
        journal.start(identity)


@dataclass
class _File:
    task: Task
    table: Table
    awaited: int = 1
    """Its batches that have no answer yet, and one more until it is read to its end."""


class _Asker(NamedTuple):
    file: _File
    size: int


class _Run:
    """Hands out the batches that have no answer, and writes each file once it has them all."""

    def __init__(
        self, journal: Journal, failures: dict[Path, Exception], progress: Callable[[int], object]
    ) -> None:
        self._journal = journal
        self._failures = failures
        self._progress = progress
        self._askers: defaultdict[str, list[_Asker]] = defaultdict(list)

    def run(self, tables: dict[Task, Table], engine: Engine) -> None:
        batches = (batch for each in tables.items() for batch in self._unanswered(_File(*each)))
        for answer in engine.run(batches):
            self._journal.keep(answer)
            for file, size in self._askers.pop(answer.key, ()):
                self._progress(size)
                self._settle(file)

    def _unanswered(self, file: _File) -> Iterator[Batch]:
        if self._journal.counts(file.task):
            self._progress(file.task.source.stat().st_size)
            return
        reach = 0
        try:
            for rows, batch in batched(file.table.rows()):
                size, reach = rows[-1].reach - reach, rows[-1].reach
                if self._journal.answer(batch.key):
                    self._progress(size)
                    continue
                file.awaited += 1
                self._askers[batch.key].append(_Asker(file, size))
                yield batch
        except (KanwuError, OSError) as error:
            self._failures[file.task.source] = error
        else:
            self._settle(file)

    def _settle(self, file: _File) -> None:
        file.awaited -= 1
        if not file.awaited:
            try:
                write_output(file.task, file.table, self._journal)
            except KanwuError as error:
                self._failures[file.task.source] = error
