"""The M2 format: an S line with a sentence's tokens, then an A line for each edit."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from kanwu.errors import KanwuError
from kanwu.scoring.blocks import Block, Mark
from kanwu.scoring.pairs import GAP, is_chinese, squeeze
from kanwu.text.files import read_lines

_EDIT = re.compile(r"A (-?\d{1,9}) (-?\d{1,9})\|\|\|([^|]*)\|\|\|(.*)(?:\|\|\|[^|]*){2}\|\|\|(\d+)")
_TARGET = re.compile(r"T\d")
_NOTHING = "-NONE-"
_CHAR = re.compile(f"{_NOTHING}|{re.escape(GAP)}|.")
_NO_EDIT, _GIVEN_UP = Mark(-1, -1, _NOTHING, "noop"), Mark(-1, -1, _NOTHING, "NA")


def is_m2(path: Path) -> bool:
    return any(suffix.lower() == ".m2" for suffix in path.suffixes)


def read_m2(path: Path) -> list[Block]:
    """A sentence without A lines is right."""
    blocks: list[Block] = []
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if line.partition(" ")[0] == "S":
            blocks.append(Block(line.split()[1:], {}))
        elif blocks and (match := _EDIT.fullmatch(line)):
            start, end, type, text, annotator = match.groups()
            mark = Mark(int(start), int(end), "" if text == _NOTHING else text, type)
            if max(mark.start, mark.end) > len(blocks[-1].tokens) + 1:
                raise KanwuError(f"{path}:{number}: the edit lies outside its sentence")
            blocks[-1].edits.setdefault(annotator, []).append(mark)
        elif line and not _TARGET.match(line):
            raise KanwuError(f"{path}:{number}: expected an S, T or A line of the M2 format")
    if not blocks:
        raise KanwuError(f"{path} holds no sentences")
    chinese = is_chinese(block.source for block in blocks)
    for block in blocks:
        block.joint = "" if chinese else " "
        block.edits = {
            name: [
                replace(mark, text=squeeze(mark.text)) if chinese else mark
                for mark in marks
                if mark.type != _NO_EDIT.type
            ]
            for name, marks in (block.edits or {"0": []}).items()
            if all(mark.type != _GIVEN_UP.type for mark in marks)
        }
    return blocks


def m2_lines(blocks: Iterable[Block]) -> Iterator[str]:
    """The lines of an M2 file, as errant writes English and ChERRANT writes Chinese."""
    for block in blocks:
        yield " ".join(["S", *block.tokens])
        for name, marks in (block.edits or {"0": [_GIVEN_UP]}).items():
            for mark in marks or [_NO_EDIT]:
                text = (
                    mark.text if block.joint else " ".join(_CHAR.findall(mark.text) or [_NOTHING])
                )
                span = f"A {mark.start} {mark.end}"
                yield "|||".join([span, mark.type, text, "REQUIRED", _NOTHING, name])
        yield ""
