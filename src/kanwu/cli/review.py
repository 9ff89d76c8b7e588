"""From the paths on a command line to the findings in each file."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from itertools import groupby, tee
from pathlib import Path
from typing import Annotated, NamedTuple

from cyclopts import Parameter

from kanwu import formats
from kanwu.checker.checker import Checker
from kanwu.checker.config import Config, find_config, read_config
from kanwu.checker.settings import make_settings
from kanwu.cli.options import Options
from kanwu.cli.progress import ProgressBar
from kanwu.cli.terminal import complain
from kanwu.errors import KanwuError
from kanwu.formats.document import Document, Finding
from kanwu.text.edit import Level

STDIN = "-"

_RECORDS = ("csv", "tsv", "jsonl")
_BYTES_PER_CHARACTER = 3


@Parameter(name="*", group="Input options")
@dataclass(frozen=True)
class Inputs:
    field: Annotated[tuple[str, ...], Parameter(show_default=False)] = ()
    "The column of a table, or the key in JSON Lines, that holds the text. May be repeated."

    input_format: formats.Format | None = None
    "Read the input as this format, whatever its name."

    exclude: Annotated[tuple[str, ...], Parameter(show_default=False)] = ()
    "A .gitignore pattern of files to leave out of folders. May be repeated."

    force_exclude: Annotated[bool, Parameter(show_default=False)] = False
    "Leave out excluded files even when they are named on the command line."

    config: Path | None = None
    "A settings file to use in place of the nearest kanwu.toml."


NO_INPUTS = Inputs()


class Result(NamedTuple):
    name: str
    """The path as it was given, or - for standard input."""
    document: Document
    findings: list[Finding]


class Review:
    """Checks files in shared batches. A file that cannot be read is reported and passed over."""

    def __init__(
        self, paths: Sequence[str], inputs: Inputs, options: Options, *, writing: bool = False
    ) -> None:
        if not paths:
            raise KanwuError("name a file or a folder, or - for standard input")
        self.failed = False
        self._inputs, self._flags, self._writing = inputs, options.given(), writing
        self._config = read_config(inputs.config) if inputs.config else None
        self._progress = ProgressBar(0)
        names = {os.path.realpath(name): name for name in self._expand(paths)}.values()
        # Wrong settings stop the command before any work is done.
        self._configs = {name: self._config or find_config(Path(name)) for name in names}
        make_settings(**self._flags)
        self._progress.total = sum(map(_estimate, names))

    def results(self, default_level: Callable[[Document], Level]) -> Iterator[Result]:
        @cache
        def checker(config: Config, level: Level) -> Checker:
            options = config.options(**self._flags)
            options["level"] = options["level"] or level
            return Checker(**options)

        try:
            for key, group in groupby(
                self._documents(), lambda each: (self._configs[each[0]], default_level(each[1]))
            ):
                ahead, behind = tee(group)
                texts = (document.text for _, document in ahead)
                checked = checker(*key).check_many(texts, progress=self._progress.advance)
                for edits, (name, document) in zip(checked, behind, strict=True):
                    if edits:
                        self._progress.hide()
                    yield Result(name, document, document.findings(edits))
        finally:
            self._progress.hide()

    def fail(self, error: Exception, name: str | None = None) -> None:
        self.failed = True
        self._progress.hide()
        complain(error, "standard input" if name == STDIN else name)

    def _expand(self, paths: Sequence[str]) -> Iterator[str]:
        for name in paths:
            if not name:
                raise KanwuError("a file's name is empty")
            is_folder = name != STDIN and Path(name).is_dir()
            if not (is_folder or self._inputs.force_exclude):
                yield name
                continue
            from kanwu.cli.folders import Finder

            finder = Finder(self._inputs.exclude, self._config)
            if is_folder:
                yield from map(str, filter(self._is_wanted, finder.walk(Path(name), self.fail)))
            elif name == STDIN or not finder.excludes(Path(name)):
                yield name

    def _is_wanted(self, path: Path) -> bool:
        format = formats.format_of(path.name)
        if format in _RECORDS:
            return bool(self._inputs.field) and path.suffix.lower() != ".json"
        return format is not None and not (format == "pdf" and self._writing)

    def _documents(self) -> Iterator[tuple[str, Document]]:
        inputs = self._inputs
        for name in self._configs:
            self._progress.total -= _estimate(name)
            try:
                data = _read(name)
                document = formats.read(data, name, format=inputs.input_format, fields=inputs.field)
                if self._writing and not document.writable:
                    raise KanwuError("can be checked but not corrected")
            except (KanwuError, OSError) as error:
                self.fail(error, name)
            else:
                self._progress.total += len(document.text)
                yield name, document


def _read(name: str) -> bytes:
    if name == STDIN and not sys.stdin:
        raise KanwuError("is closed")
    with nullcontext(sys.stdin.buffer) if name == STDIN else Path(name).open("rb") as file:
        return file.read(formats.MAX_BYTES + 1)


def _estimate(name: str) -> float:
    """How many characters a file that is not yet read may have."""
    try:
        return Path(name).stat().st_size / _BYTES_PER_CHARACTER
    except OSError:
        return 0
