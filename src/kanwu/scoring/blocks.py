"""A sentence or a document as tokens, with each annotator's edits of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal

Unit = Literal["sentence", "document"]
"""What one annotator is chosen for."""

UNMENDED = "UNK"
"""The type of an error that is marked but not corrected. It is not scored."""


@dataclass(frozen=True, slots=True)
class Mark:
    """`text` takes the place of a span of tokens. The type is no part of what makes two equal."""

    start: int
    end: int
    text: str
    type: str = field(default="", compare=False)

    @property
    def choices(self) -> list[str]:
        """M2 may give several corrections that are equally right."""
        return ["" if each == "-NONE-" else each for each in map(str.strip, self.text.split("||"))]


@dataclass
class Block:
    """`edits` is by annotator, and empty where nobody could annotate. `joint` parts tokens."""

    tokens: list[str]
    edits: dict[str, list[Mark]]
    joint: Literal["", " "] = " "
    doc: str | int | None = None

    @property
    def versions(self) -> list[list[Mark]]:
        return [[mark for mark in made if mark.type != UNMENDED] for made in self.edits.values()]

    @property
    def source(self) -> str:
        return self.joint.join(self.tokens)

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(self.joint.join(self.corrected(marks)) for marks in self.versions)

    def corrected(self, marks: Iterable[Mark]) -> list[str]:
        tokens = self.tokens.copy()
        for mark in sorted(marks, key=lambda mark: (mark.start, mark.end))[::-1]:
            tokens[mark.start : mark.end] = mark.choices[0].split()
        return tokens


def document_key(doc: str | int | None) -> object:
    """Groups neighbours with the same `doc`. A sentence without one is a document by itself."""
    return object() if doc is None else doc


def in_units(blocks: list[Block], unit: Unit) -> list[Block]:
    """The sentences as they are, or each document's as one block."""
    if unit == "sentence":
        return blocks
    return [_joined(list(run)) for _, run in groupby(blocks, lambda each: document_key(each.doc))]


def _joined(sentences: Sequence[Block]) -> Block:
    """Data sets list equal corrections once, so a sentence's last one stands for those it lacks."""
    names = dict.fromkeys(name for sentence in sentences for name in sentence.edits)
    whole = replace(sentences[0], tokens=[], edits={name: [] for name in names})
    for sentence in sentences:
        at = len(whole.tokens)
        last = next(reversed(sentence.edits.values()), [])
        for name, marks in whole.edits.items():
            own = sentence.edits.get(name, last)
            marks += (Mark(at + each.start, at + each.end, each.text, each.type) for each in own)
        whole.tokens += sentence.tokens
    return whole
