"""Files of words and of replacements. A line that starts with # is a comment."""

import re
from pathlib import Path

from kanwu.correctors.replacements import Replacement
from kanwu.errors import KanwuError
from kanwu.text.files import read_lines

# Commas part words. Other columns are notes, as are the count and tag of a jieba dictionary.
_BETWEEN_WORDS = re.compile(r"\t.*|(?<=[^ -~]) \d+(?: [a-z]+)?$|[\n,，、]", re.MULTILINE)
_HEADER = re.compile(
    r"(?:[错錯原]\w{0,3}|wrong|from|text|old)\s+(?:正[确確]\w{0,2}|改[为為]|替[换換]\w?|right|to|new)\b",
    re.IGNORECASE,
)


def read_words(path: Path) -> list[str]:
    words = _BETWEEN_WORDS.split("\n".join(line for _, line in _entries(path)))
    return list(filter(None, map(str.strip, words)))


def read_replacements(path: Path) -> list[Replacement]:
    """Lines of the wrong form, a tab or spaces, and the right form; after a tab, also a message."""
    entries = _entries(path)
    replacements = []
    for number, line in entries[1:] if entries and _HEADER.match(entries[0][1]) else entries:
        tabbed = "\t" in line
        cells = list(filter(None, map(str.strip, line.split("\t" if tabbed else None))))
        if len(cells) < 2 or (len(cells) > 2 and not tabbed):
            raise KanwuError(f"{path}:{number}: expected the wrong form, a tab and the right one")
        replacements.append(Replacement(text=cells[0], to=cells[1], message=" ".join(cells[2:])))
    return replacements


def _entries(path: Path) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, read_lines(path)), 1)
    return [(number, line) for number, line in lines if line and line[0] != "#"]
