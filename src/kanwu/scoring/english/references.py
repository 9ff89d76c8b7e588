"""An English data set, ready to score any number of outputs against."""

from collections.abc import Sequence
from functools import cached_property

from kanwu.scoring.blocks import Block
from kanwu.scoring.data_set import DataSet, Sentence
from kanwu.scoring.english.annotation import classified, find_edits
from kanwu.scoring.english.tokens import (
    detokenise,
    essay_block,
    is_tokenised,
    tokenise,
    tokenise_like,
)
from kanwu.scoring.essays import Essay
from kanwu.scoring.pairs import Pair


class EnglishSet(DataSet):
    """Edits are ERRANT's. Where the files are tokenised, `pairs` is spaced as people write."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        super().__init__(sentences)
        first = sentences[0]
        self._tokenised = isinstance(first, Block) or (
            isinstance(first, Pair) and is_tokenised(pair.source for pair in self.written)
        )
        if self._tokenised:
            self.pairs = list(map(_natural, self.written))

    def references(self, *, types: bool = False) -> list[Block]:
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
        return [(str.split if self._tokenised else tokenise)(pair.source) for pair in self.written]

    @cached_property
    def _blocks(self) -> list[Block]:
        pairs = [
            (self._tokens[index], text.split() if self._tokenised else self._version(index, text))
            for index, each in enumerate(self.sentences)
            if isinstance(each, Pair)
            for text in each.targets
        ]
        found = iter(find_edits(pairs, types=False))
        blocks = []
        for each, tokens in zip(self.sentences, self._tokens, strict=True):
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
