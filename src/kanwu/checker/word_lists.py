"""Files of words and of replacements: one entry a line, with # before a comment line."""

from pathlib import Path

from kanwu.correctors.replacements import Replacement
from kanwu.errors import KanwuError
from kanwu.text.files import read_lines


def read_words(path: Path) -> list[str]:
    """The first column of each line."""
    return [line.partition("\t")[0].rstrip() for _, line in _entries(path)]


def read_replacements(path: Path) -> list[Replacement]:
    """Lines of the wrong form, the right form and an optional message.

    Tabs part them or, on a line without tabs, spaces.
    """
    replacements = []
    for number, line in _entries(path):
        cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split(None, 2)
        if len(cells) < 2:
            raise KanwuError(f"{path}:{number}: expected the wrong form, a tab and the right one")
        replacements.append(Replacement(text=cells[0], to=cells[1], message=" ".join(cells[2:])))
    return replacements


def _entries(path: Path) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, read_lines(path)), 1)
    return [(number, line) for number, line in lines if line and line[0] != "#"]
