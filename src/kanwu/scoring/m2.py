"""The M2 format: an S line with a sentence's tokens, then an A line for each edit."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from kanwu.errors import KanwuError
from kanwu.scoring.merge import Change
from kanwu.scoring.pairs import squeeze
from kanwu.text.chars import HAN_CHAR
from kanwu.text.files import read_lines

_EDIT = re.compile(r"A (-?\d{1,9}) (-?\d{1,9})\|\|\|([^|]*)\|\|\|(.*)(?:\|\|\|[^|]*){2}\|\|\|(\d+)")
_TARGET = re.compile(r"T\d")
_NO_EDIT = ("noop", "UNK")


@dataclass
class Block:
    """One sentence, and its edits by annotator."""

    tokens: list[str]
    edits: dict[str, list[Change]] = field(default_factory=dict)
    given_up: bool = False

    @property
    def source(self) -> str:
        return "".join(self.tokens)

    @property
    def annotations(self) -> list[list[Change]]:
        """None for a sentence that could not be annotated; without A lines it is right."""
        return [[(a, b, squeeze(text)) for a, b, text in edits] for edits in self._versions]

    @property
    def _versions(self) -> list[list[Change]]:
        return list(self.edits.values()) or ([] if self.given_up else [[]])

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(map(self.sentence, self._versions))

    def sentence(self, edits: Iterable[Change] = ()) -> str:
        """The sentence with `edits` made. Unless it is Chinese, spaces part its tokens."""
        tokens = self.tokens.copy()
        for start, end, text in sorted(edits, key=lambda edit: edit[:2])[::-1]:
            tokens[start:end] = text.split()
        return ("" if HAN_CHAR.search(self.source) else " ").join(tokens)


def is_m2(path: Path) -> bool:
    return any(suffix.lower() == ".m2" for suffix in path.suffixes)


def read_m2(path: Path) -> list[Block]:
    blocks: list[Block] = []
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if line.partition(" ")[0] == "S":
            blocks.append(Block(line.split()[1:]))
        elif blocks and (match := _EDIT.fullmatch(line)):
            start, end, kind, text, annotator = match.groups()
            if kind == "NA":
                blocks[-1].given_up = True
                continue
            edits = blocks[-1].edits.setdefault(annotator, [])
            if kind not in _NO_EDIT:
                edits.append((int(start), int(end), "" if text == "-NONE-" else text))
        elif line and not _TARGET.match(line):
            raise KanwuError(f"{path}:{number}: expected an S, T or A line of the M2 format")
    if not blocks:
        raise KanwuError(f"{path} holds no sentences")
    return blocks
