"""Turns examples into Seq2Edit's tags."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from kanwu.correctors.changes import changes_between, moved
from kanwu.correctors.grammar.tags import FARTHEST, is_editable
from kanwu.text.tokens import SPECIALS, Vocabulary
from kanwu.train.data.examples import Example, Examples
from kanwu.train.data.labels import IGNORE, padded
from kanwu.train.grammar.network import MOVE
from kanwu.train.noise.errors import Faulty
from kanwu.train.tagger import DELETE, KEEP, REPLACE

_LEAST_COUNT = 3
_LONGEST_PHRASE = 4


class Tagged(NamedTuple):
    """Padded rows, and flat labels for their real tokens."""

    ids: Tensor
    learner: Tensor
    operations: Tensor
    chars: Tensor
    appends: Tensor
    appended: Tensor
    distances: Tensor
    """For a token that moves, how far on the token is that it goes after."""


def common_phrases(real: Iterable[Example], most: int) -> list[str]:
    """What is most often missing, of more than one character."""
    counts = Counter(
        right[end - start :]
        for example in real
        for start, end, right in changes_between(example.faulty.text, example.faulty.fixed)
    )
    fitting = (
        phrase
        for phrase, count in counts.most_common()
        if count >= _LEAST_COUNT and 1 < len(phrase) <= _LONGEST_PHRASE and is_editable(phrase)
    )
    return list(fitting)[:most]


class TagBatches:
    def __init__(self, examples: Examples, vocabulary: Vocabulary, phrases: Sequence[str]) -> None:
        self._examples = examples
        self._vocabulary = vocabulary
        self._phrases = {phrase: at for at, phrase in enumerate(phrases, len(vocabulary.tokens))}

    def __call__(self, random: Random, tokens: int) -> Tagged:
        examples = self._examples.draw(random, tokens)
        ids = padded([self._vocabulary.encode(example.faulty.text) for example in examples])
        learner = torch.tensor([int(example.learner) for example in examples])
        labels = torch.tensor([row for each in examples for row in self.tags(each.faulty)])
        return Tagged(ids, learner, *labels.T)

    def tags(self, faulty: Faulty) -> list[list[int]]:
        """For each token, the labels of `Tagged` from `operations` on."""
        text = faulty.text
        rows = [[KEEP, IGNORE, 0, IGNORE, 0] for _ in range(len(text) + 1)]
        for start, end, right in changes_between(text, faulty.fixed):
            if cut := moved(text[start:end], right):
                # The shorter part is the one that moves.
                forward = 2 * cut <= end - start
                first, last, to = (
                    (start, start + cut, end) if forward else (start + cut, end, start)
                )
                for row in range(first + 1, last + 1):
                    rows[row][0], rows[row][4] = MOVE, to - row if abs(to - row) <= FARTHEST else 0
                continue
            for at, row in enumerate(range(start + 1, end + 1)):
                rows[row][:2] = (REPLACE, self._id(right[at])) if right[at:] else (DELETE, IGNORE)
            if rest := right[end - start :]:
                rows[end][2:4] = 1, self._phrases.get(rest) or self._id(rest[0])
        return [*rows, [IGNORE, IGNORE, IGNORE, IGNORE, 0]]

    def _id(self, char: str) -> int:
        token = self._vocabulary.encode(char)[1]
        return token if token >= len(SPECIALS) else IGNORE
