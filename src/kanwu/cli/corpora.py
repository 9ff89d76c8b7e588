"""From the paths that a training command is given to the documents that they stand for."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, NoReturn

from cyclopts import Parameter

from kanwu.cli.folders import Finder
from kanwu.formats import format_of

Text = Annotated[Path, Parameter(allow_leading_hyphen=True)]
Files = Annotated[tuple[Path, ...], Parameter(show_default=False)]

_RECORDS = ("csv", "tsv", "jsonl")
"""Formats that hold data more often than prose, so that a folder's are left out."""


def documents(paths: Iterable[Path]) -> list[Path]:
    """`paths`, with each folder's documents in its place."""
    found = []
    for path in paths:
        if path.is_dir():
            files = Finder((), None).walk(path, _fail)
            found += [file for file in files if _is_prose(file)]
        else:
            found.append(path)
    return found


def _is_prose(file: Path) -> bool:
    return file.name.endswith(".txt.xz") or format_of(file.name) not in (None, *_RECORDS)


def _fail(error: OSError) -> NoReturn:
    raise error
