"""Marks in a row: doubled, stacked, or standing for an ellipsis."""

import re
from collections.abc import Iterator

from kanwu.correctors.punctuation.prose import CLOSERS, POINTS
from kanwu.correctors.punctuation.rules import Finding
from kanwu.correctors.punctuation.width import FULL_WIDTH
from kanwu.text.chars import is_han

_RUN = re.compile(f"[{POINTS},;:?!.]{{2,}}")
_ASCII = re.compile("[!#-~]")
_STRONGEST_FIRST = "？！。：；，、"


def find(text: str) -> Iterator[Finding]:
    for match in _RUN.finditer(text):
        start, end = match.span()
        left, run = text[start - 1 : start], match[0]
        in_chinese = is_han(left) or left in tuple(CLOSERS) or (left.isalnum() and run[0] in POINTS)
        # In "，.NET" and "：:smile:" the half-width mark starts the next word.
        glued = run[-1].isascii() and _ASCII.match(text, end)
        if in_chinese and not glued and (mended := _mend(run)):
            yield Finding(mended[0], start, end, mended[1])


def _mend(run: str) -> tuple[str, str] | None:
    marks = run.translate(FULL_WIDTH)
    kinds = set(marks)
    if kinds <= set("？！"):
        return ("emphasis", marks[:2] + marks[-1]) if len(marks) > 3 else None
    if len(marks) > 2:
        return ("ellipsis", "……") if kinds == {"。"} else None
    if run in ("..", "::") or (len(kinds) > 1 and "." in run):
        return None
    if len(kinds) == 1 and "。" not in kinds:
        return "doubled", marks[0]
    return "stacked", min(kinds, key=_STRONGEST_FIRST.index)
