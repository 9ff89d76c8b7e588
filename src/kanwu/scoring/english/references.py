"""An English data set, ready to score any number of outputs against."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from kanwu.scoring.blocks import Block, Unit, in_units
from kanwu.scoring.comparison import Comparison, compare_blocks
from kanwu.scoring.english.annotation import classified, find_edits
from kanwu.scoring.english.tokens import (
    detokenise,
    essay_block,
    is_tokenised,
    tokenise,
    tokenise_like,
)
from kanwu.scoring.essays import Essay
from kanwu.scoring.m2 import is_m2, read_m2
from kanwu.scoring.pairs import Pair, as_pair, read_sentences


class EnglishSet:
    """`pairs` holds the sentences as people write them, also where the files are tokenised."""

    def __init__(self, sentences: Sequence[Pair | Essay | Block]) -> None:
        self._sentences = sentences
        self.written = list(map(as_pair, sentences))
        self._tokenised = is_tokenised(pair.source for pair in self.written)
        self.pairs = list(map(_natural, self.written)) if self._tokenised else self.written

    @classmethod
    def read(cls, *paths: Path, first: int | None = None) -> "EnglishSet":
        read = (read_m2(path) if is_m2(path) else read_sentences(path) for path in paths)
        return cls([sentence for sentences in read for sentence in sentences][:first])

    def score(
        self, outputs: Sequence[str], *, unit: Unit = "sentence", types: bool = False
    ) -> Comparison:
        """ERRANT's counts of one output for each of `pairs`."""
        proposed = in_units(self.edits(outputs, types=types), unit)
        return compare_blocks(proposed, in_units(self.references(types=types), unit))

    def references(self, *, types: bool = False) -> list[Block]:
        """The annotators' own edits, or those that errant finds where there are only sentences."""
        return self._classified if types else self._blocks

    def edits(self, outputs: Sequence[str], *, types: bool = False) -> list[Block]:
        pairs = list(zip(self._tokens, self.tokens(outputs), strict=True))
        found = find_edits(pairs, types=types)
        return [
            Block(tokens, {"0": marks}, doc=pair.doc)
            for tokens, marks, pair in zip(self._tokens, found, self.pairs, strict=True)
        ]

    def tokens(self, outputs: Sequence[str]) -> list[list[str]]:
        """Tokenised outputs for a tokenised set are taken as they are."""
        if self._tokenised and is_tokenised(outputs):
            return [output.split() for output in outputs]
        return [self._version(index, output) for index, output in enumerate(outputs)]

    def _version(self, index: int, text: str) -> list[str]:
        tokens = self._tokens[index]
        return tokens if text == self.pairs[index].source else tokenise_like(text, tokens)

    @cached_property
    def _tokens(self) -> list[list[str]]:
        return [
            tokenise(each.source) if self._is_natural(each) else each.source.split()
            for each in self._sentences
        ]

    def _is_natural(self, sentence: Pair | Essay | Block) -> bool:
        return isinstance(sentence, Essay) or (isinstance(sentence, Pair) and not self._tokenised)

    @cached_property
    def _blocks(self) -> list[Block]:
        pairs = [
            (self._tokens[index], text.split() if self._tokenised else self._version(index, text))
            for index, each in enumerate(self._sentences)
            if isinstance(each, Pair)
            for text in each.targets
        ]
        found = iter(find_edits(pairs, types=False))
        blocks = []
        for each, tokens in zip(self._sentences, self._tokens, strict=True):
            if isinstance(each, Pair):
                edits = {str(name): next(found) for name in range(len(each.targets))}
                each = Block(tokens, edits, doc=each.doc)
            blocks.append(essay_block(each) if isinstance(each, Essay) else each)
        return blocks

    @cached_property
    def _classified(self) -> list[Block]:
        return classified(self._blocks)


def _natural(pair: Pair) -> Pair:
    targets = tuple(detokenise(target.split()) for target in pair.targets)
    return Pair(detokenise(pair.source.split()), targets, pair.doc)
