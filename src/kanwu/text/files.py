"""Reading whole text files: settings, word lists and data sets."""

import re
from pathlib import Path

from kanwu.errors import KanwuError
from kanwu.text.encoding import decode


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
