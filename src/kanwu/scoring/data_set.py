"""What the data sets of both languages have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from kanwu.scoring.blocks import Block, Unit, in_units
from kanwu.scoring.comparison import Comparison, compare_blocks
from kanwu.scoring.essays import Essay
from kanwu.scoring.m2 import is_m2, read_m2
from kanwu.scoring.pairs import Pair, as_pair, read_sentences

Sentence = Pair | Essay | Block


def read_references(paths: Iterable[Path]) -> list[Sentence]:
    read = (read_m2(path) if is_m2(path) else read_sentences(path) for path in paths)
    return [sentence for sentences in read for sentence in sentences]


class DataSet(ABC):
    """`written` holds the sentences as the files have them, and `pairs` as a system gets them."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.pairs = self.written = list(map(as_pair, sentences))

    @classmethod
    def read(cls, *paths: Path, first: int | None = None) -> Self:
        return cls(read_references(paths)[:first])

    @abstractmethod
    def references(self, *, types: bool = False) -> list[Block]:
        """The annotators' own edits, or those found by alignment where there are only targets."""

    @abstractmethod
    def edits(self, outputs: Sequence[str], *, types: bool = False) -> list[Block]:
        """The edits of one output for each of `pairs`."""

    def score(
        self, outputs: Sequence[str], *, unit: Unit = "sentence", types: bool = False
    ) -> Comparison:
        proposed = in_units(self.edits(outputs, types=types), unit)
        return compare_blocks(proposed, in_units(self.references(types=types), unit))
