"""Reading whole text files: settings, word lists and data sets."""

import re
from pathlib import Path

from kanwu.errors import KanwuError
from kanwu.text.encoding import decode

_QUOTED = re.compile('"(?:[^"]|"")*"')


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes()).text
    except OSError as error:
        raise KanwuError(f"{path}: {error.strerror}") from error
    except KanwuError as error:
        raise KanwuError(f"{path}: {error}") from error


def read_lines(path: Path) -> list[str]:
    """The lines without their ends. Unlike `str.splitlines`, only CR and LF end a line."""
    lines = re.split("\r\n?|\n", read_text(path))
    return lines if lines[-1] else lines[:-1]


def tab_cells(line: str) -> list[str]:
    """A line's tab-separated cells, without the quotation marks that a spreadsheet adds.

    The csv module would also take the marks off a sentence that only starts with a quotation.
    """
    cells = [cell.strip() for cell in line.strip().split("\t")]
    all_quoted = all(map(_QUOTED.fullmatch, cells))
    return [
        cell[1:-1].replace('""', '"')
        if all_quoted or ('""' in cell and _QUOTED.fullmatch(cell))
        else cell
        for cell in cells
    ]
