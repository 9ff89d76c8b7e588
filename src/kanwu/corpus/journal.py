"""What a job has done so far, in a file that a kill at any moment leaves whole."""

import json
import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

from kanwu.corpus.batches import Answer
from kanwu.corpus.plan import Task
from kanwu.errors import KanwuError

# The lock is held from the first write to the end, which keeps a second job out. It also spares
# the log its shared memory, which network file systems lack.
_SETUP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS settings (name PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS answers (key PRIMARY KEY, edits);
CREATE TABLE IF NOT EXISTS files (name PRIMARY KEY, source, target, rows, changed, edits, rejected);
CREATE TABLE IF NOT EXISTS tally (name, edit, count, PRIMARY KEY (name, edit)) WITHOUT ROWID;
COMMIT;
"""


@dataclass
class Counts:
    rows: int = 0
    """That were written."""
    changed: int = 0
    edits: int = 0
    rejected: int = 0


def stamp(path: Path) -> str:
    stat = path.stat()
    return f"{stat.st_size} {stat.st_mtime_ns}"


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.executescript(_SETUP)
            yield Journal(database, path.parent)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise KanwuError(f"another job is writing the same output; it holds {path}") from error
        raise KanwuError(f"{path}: {error}") from error


class Journal:
    def __init__(self, database: sqlite3.Connection, folder: Path) -> None:
        self._database = database
        self._run = database.execute
        self._folder = folder

    def changes(self, settings: dict[str, str]) -> list[str]:
        """The names of the settings that the work so far was not done with."""
        earlier = dict(self._run("SELECT * FROM settings"))
        return [name for name, value in settings.items() if earlier.get(name) != value]

    def has_work(self) -> bool:
        written = (self._folder / os.fsdecode(n) for (n,) in self._run("SELECT name FROM files"))
        answered = self._run("SELECT 1 FROM answers LIMIT 1").fetchall()
        return bool(answered) or any(map(Path.exists, written))

    def start(self, settings: dict[str, str]) -> None:
        with self._database:
            for table in ("settings", "answers", "files", "tally"):
                self._run(f"DELETE FROM {table}")
            self._database.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())

    def answer(self, key: str) -> Answer | None:
        found = self._run("SELECT * FROM answers WHERE key = ?", [key]).fetchone()
        return Answer(*found) if found else None

    def keep(self, answer: Answer) -> None:
        with self._database:
            self._run("REPLACE INTO answers VALUES (?, ?)", answer)

    def forget_answers(self) -> None:
        with self._database:
            self._run("DELETE FROM answers")
        self._run("VACUUM")

    def counts(self, task: Task) -> Counts | None:
        """If the task's target is as it was written, from its source as that is now."""
        found = self._run("SELECT * FROM files WHERE name = ?", [_name(task)]).fetchone()
        if (
            found
            and task.target.exists()
            and found[1:3] == (stamp(task.source), stamp(task.target))
        ):
            return Counts(*found[3:])
        return None

    def start_file(self, task: Task) -> None:
        self._run("DELETE FROM tally WHERE name = ?", [_name(task)])

    def tally(self, task: Task, edits: Counter[tuple[str, str]]) -> None:
        self._database.executemany(
            "INSERT INTO tally VALUES (?, ?, ?) "
            "ON CONFLICT DO UPDATE SET count = count + excluded.count",
            ((_name(task), json.dumps(edit), count) for edit, count in edits.items()),
        )

    def end_file(self, task: Task, source: str, target: str, counts: Counts) -> None:
        with self._database:
            row = _name(task), source, target, *astuple(counts)
            self._run("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def commonest(self, tasks: Iterable[Task], most: int) -> list[tuple[str, str, int]]:
        """The original, the replacement and the count of the commonest edits to `tasks`."""
        self._database.create_function("wanted", 1, set(map(_name, tasks)).__contains__)
        found = self._run(
            "SELECT edit, sum(count) AS total FROM tally WHERE wanted(name) "
            "GROUP BY edit ORDER BY total DESC, edit LIMIT ?",
            [most],
        )
        return [(*json.loads(edit), count) for edit, count in found]


def _name(task: Task) -> bytes:
    return os.fsencode(task.name)
