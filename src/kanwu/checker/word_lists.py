"""Files of words and of replacements. A line that starts with # is a comment."""

import re
from pathlib import Path

from kanwu.correctors.replacements import Replacement
from kanwu.errors import KanwuError
from kanwu.text.files import read_lines, tab_cells

# Commas part words. Other columns are notes, as are the count and tag of a jieba dictionary.
_BETWEEN_WORDS = re.compile(r"\t.*|(?<=[^ -~]) \d+(?: [a-z]+)?$|[\n,，、]", re.MULTILINE)
_WRONG = re.compile(r"(?i)错误\w?|錯誤\w?|[错錯原][词詞文]|wrong|from|text|old")
_RIGHT = re.compile(r"(?i)正[确確]\w?|改[为為]|替[换換]\w?|right|to|new")


def read_words(path: Path) -> list[str]:
    words = _BETWEEN_WORDS.split("\n".join(line for _, line in _entries(path)))
    return list(filter(None, map(str.strip, words)))


def read_replacements(path: Path) -> list[Replacement]:
    """Lines of the wrong form, the right form and an optional message, under an optional header.

    A file without tabs may part the two forms with spaces.
    """
    entries = _entries(path)
    tabbed = any("\t" in line for _, line in entries)
    replacements: list[Replacement] = []
    for number, line in entries:
        cells = tab_cells(line) if tabbed else line.split()
        if len(cells) < 2 or not cells[1] or (len(cells) > 2 and not tabbed):
            raise KanwuError(f"{path}:{number}: expected the wrong form, a tab and the right one")
        text, to, *notes = cells
        if not replacements and _RIGHT.fullmatch(text) and _WRONG.fullmatch(to):
            raise KanwuError(f"{path}:{number}: the wrong form must be in the first column")
        if replacements or not (_WRONG.fullmatch(text) and _RIGHT.fullmatch(to)):
            replacements.append(Replacement(text=text, to=to, message=" ".join(notes)))
    return replacements


def _entries(path: Path) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, read_lines(path)), 1)
    return [(number, line) for number, line in lines if line and line[0] != "#"]
