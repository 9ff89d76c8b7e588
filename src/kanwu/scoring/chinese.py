"""A Chinese data set, ready to score any number of outputs against."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from kanwu.errors import KanwuError
from kanwu.scoring.blocks import Block
from kanwu.scoring.data_set import DataSet
from kanwu.scoring.edits import chinese_block
from kanwu.scoring.pairs import Pair


class ChineseSet(DataSet):
    """Edits are of characters, and always have their types."""

    def references(self, *, types: bool = False) -> list[Block]:
        return self._blocks

    def edits(self, outputs: Sequence[str], *, types: bool = False) -> list[Block]:
        blocks = []
        for block, pair, output in zip(self._blocks, self.pairs, outputs, strict=True):
            if len(block.source) != len(block.tokens):
                raise KanwuError(
                    "the M2 references are not split into single characters at"
                    f" {block.source[:20]!r}: give the output as M2 with the same tokens"
                )
            blocks.append(replace(block, edits=chinese_block(Pair(pair.source, (output,))).edits))
        return blocks

    @cached_property
    def _blocks(self) -> list[Block]:
        return [
            each if isinstance(each, Block) else chinese_block(pair)
            for each, pair in zip(self.sentences, self.pairs, strict=True)
        ]
