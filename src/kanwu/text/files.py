"""Reading whole text files: settings, word lists and data sets."""

import re
from pathlib import Path

from kanwu.errors import KanwuError


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except OSError as error:
        raise KanwuError(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise KanwuError(f"{path}: {error}") from error


def read_lines(path: Path) -> list[str]:
    """The lines without their ends. Unlike `str.splitlines`, only CR and LF end a line."""
    lines = re.split("\r\n?|\n", read_text(path))
    return lines if lines[-1] else lines[:-1]
