"""From the two paths that a job is given to its files, none of which replaces an input."""

import os
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, NoReturn

from kanwu.corpus.compression import is_compressed
from kanwu.corpus.table import Columns, Table
from kanwu.errors import KanwuError, require_extra

_JSON_LINES = "jsonl.JsonLines"
_TABLES = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), _JSON_LINES),
    ".csv": "delimited.Csv",
    ".tsv": "delimited.Tsv",
    ".parquet": "parquet.Parquet",
}
_FORMATS = "JSON Lines, CSV or TSV (plain, .gz, .bz2, .xz or .zst), or Parquet"
_REJECTS = ".rejects.jsonl"
_JOURNAL = ".kanwu-journal"


class Task(NamedTuple):
    name: str
    """The target's path from the journal's folder."""
    source: Path
    target: Path
    rejects: Path

    def open(self, columns: Columns) -> Table:
        module, name = str(_reader(self.source)).split(".")
        table: Table = getattr(import_module(f"{__package__}.{module}"), name)(self.source, columns)
        return table


class Plan(NamedTuple):
    tasks: list[Task]
    journal: Path
    passed_over: list[Path]


def make_plan(source: Path, output: Path) -> Plan:
    if Path("-") in (source, output):
        raise KanwuError("a job that can be resumed needs files, not standard input or output")
    source.stat()  # for its error
    plan = _for_folder(source, output) if source.is_dir() else _for_file(source, output)
    sources = {_inode(task.source): task.source for task in plan.tasks}
    for task in plan.tasks:
        if task.source.suffix.lower() == ".parquet":
            require_extra("parquet", "Parquet", ["pyarrow"])
        for path in filter(Path.exists, (task.target, task.rejects)):
            if _inode(path) in sources:
                raise KanwuError(
                    f"{path} is an input, which is never replaced: name another output"
                )
            if not path.is_file():
                raise KanwuError(f"{path} is not a file that can be replaced")
    return plan


def _for_file(source: Path, output: Path) -> Plan:
    if not source.is_file():
        raise KanwuError(f"{source} is not a file: the input is read twice, so it cannot be a pipe")
    if not _reader(source):
        raise KanwuError(f"{source} is not named as {_FORMATS}")
    is_folder = output.is_dir() or not (output.suffix or output.exists())
    target = output / source.name if is_folder else output
    if _reader(target) != _reader(source):
        raise KanwuError(f"the output has the input's format: name a file like {source.name}")
    task = Task(target.name, source, target, target.with_name(target.name + _REJECTS))
    return Plan([task], target.with_name(f".{target.name}{_JOURNAL}"), [])


def _for_folder(source: Path, output: Path) -> Plan:
    if not output.is_dir() and (output.exists() or _reader(output)):
        raise KanwuError(f"the output of a folder is a folder, not a file such as {output}")
    if source.resolve().is_relative_to(output.resolve()):
        raise KanwuError(f"{output} holds the input, which is never replaced: name another output")
    tasks, passed_over = [], []
    for path in _files(source, {_inode(output)} if output.exists() else set()):
        name = path.relative_to(source).as_posix()
        # A plain .json beside a data set describes it.
        if _reader(path) and path.is_file() and not path.name.lower().endswith((".json", _REJECTS)):
            tasks.append(Task(name, path, output / name, output / "_rejects" / (name + _REJECTS)))
        else:
            passed_over.append(path)
    if not tasks:
        raise KanwuError(f"{source} holds no {_FORMATS}")
    return Plan(tasks, output / _JOURNAL, passed_over)


def _files(folder: Path, seen: set[tuple[int, int]]) -> Iterator[Path]:
    """Sorted, but for hidden ones. Links are followed, into each folder once."""

    def fail(error: OSError) -> NoReturn:
        raise error

    for here, folders, files in os.walk(folder, onerror=fail, followlinks=True):
        if (inode := _inode(Path(here))) in seen:
            folders.clear()
            continue
        seen.add(inode)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(here, name) for name in sorted(files) if not name.startswith("."))


def _reader(path: Path) -> str | None:
    if not is_compressed(path):
        return _TABLES.get(path.suffix.lower())
    inner = path.with_suffix("").suffix.lower()
    return None if inner == ".parquet" else _TABLES.get(inner)


def _inode(path: Path) -> tuple[int, int]:
    stat = path.stat()
    return stat.st_dev, stat.st_ino
