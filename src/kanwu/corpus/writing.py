"""Writes one file of the output, from its source and the answers in the journal."""

import base64
import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

from kanwu.corpus.batches import batched
from kanwu.corpus.compression import through_codec
from kanwu.corpus.journal import Counts, Journal, stamp
from kanwu.corpus.plan import Task
from kanwu.corpus.table import Row, Table, flattened, shaped
from kanwu.errors import KanwuError
from kanwu.text.edit import Edit, apply_edits

_CHANGED = "changed while it was being read; run the command again"


def write_output(task: Task, table: Table, journal: Journal) -> None:
    """The target appears whole and last, once the journal can tell that it is this job's."""
    counts, source = Counts(), stamp(task.source)
    journal.start_file(task)

    def rows(rejects: BinaryIO) -> Iterator[tuple[Row, list[Any]]]:
        for taken, batch in batched(table.rows()):
            if not (answer := journal.answer(batch.key)):
                raise KanwuError(_CHANGED)
            checked, tally = iter(answer.decoded()), Counter[tuple[str, str]]()
            for row in taken:
                if row.fault:
                    counts.rejected += 1
                    rejects.write(_reject(table, row))
                    continue
                values, edits = _new_values(table, row, checked)
                counts.rows += 1
                counts.changed += bool(edits)
                counts.edits += len(edits)
                if edits:
                    tally.update((edit.original, edit.replacement) for edit in edits)
                yield row, values
            journal.tally(task, tally)

    task.target.parent.mkdir(parents=True, exist_ok=True)
    with _draft(task.target, "draft") as draft, _draft(task.target, "rejects") as rejected:
        with (
            _synced(rejected) as rejects,
            _synced(draft) as file,
            through_codec(file, task.target, "wb") as stream,
        ):
            table.write(stream, rows(rejects))
        if stamp(task.source) != source:
            raise KanwuError(_CHANGED)
        if counts.rejected:
            task.rejects.parent.mkdir(parents=True, exist_ok=True)
            rejected.replace(task.rejects)
        else:
            task.rejects.unlink(missing_ok=True)
        journal.end_file(task, source, stamp(draft), counts)
        draft.replace(task.target)


def _new_values(
    table: Table, row: Row, checked: Iterator[list[Edit]]
) -> tuple[list[Any], list[Edit]]:
    """The values of the row's new columns, and all the edits in them."""
    values: list[Any] = []
    made: list[Edit] = []
    for value in row.values:
        texts = list(flattened(value))
        edits = [[edit for edit in next(checked) if table.can_hold(text, edit)] for text in texts]
        values.append(shaped(value, map(apply_edits, texts, edits, strict=True)))
        values.append(shaped(value, (list(map(asdict, each)) for each in edits)))
        made += (edit for each in edits for edit in each)
    return values, made


def _reject(table: Table, row: Row) -> bytes:
    record = {"path": str(table.path), table.unit: row.number, "reason": row.fault}
    if row.raw:
        try:
            record["raw"] = row.raw.decode(table.encoding)
        except UnicodeError:
            record["base64"] = base64.b64encode(row.raw).decode()
    return json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


@contextmanager
def _draft(target: Path, part: str) -> Iterator[Path]:
    """Its name is the same in each run, so that the next one clears up after a kill."""
    draft = target.with_name(f".{target.name}.kanwu-{part}")
    draft.unlink(missing_ok=True)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _synced(path: Path) -> Iterator[BinaryIO]:
    with path.open("xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
