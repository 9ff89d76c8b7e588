"""Turns examples into a tagger's input and labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kanwu.text.tokens import MASK, PAD, SPECIALS, Vocabulary
from kanwu.train.data.examples import Example, Examples
from kanwu.train.tagger import DELETE, KEEP, REPLACE

IGNORE = -100
"""The label of a token that has no part in a loss."""

_UNMASKED_SHARE = 0.25
"""Of sentences; the rest each have a masking rate of their own."""


class Labelled(NamedTuple):
    """Padded rows, and flat labels for their real tokens."""

    ids: Tensor
    learner: Tensor
    operations: Tensor
    chars: Tensor
    appends: Tensor
    """Whether a character is missing after this token."""
    appended: Tensor


@dataclass(frozen=True)
class Batches:
    examples: Examples
    vocabulary: Vocabulary
    masking: float = 0.0
    """The highest share of a sentence's right characters that is masked."""

    def __call__(self, random: Random, tokens: int) -> Labelled:
        return self.label(self.examples.draw(random, tokens), random)

    def label(self, examples: Sequence[Example], random: Random) -> Labelled:
        rows = [self._row(example, random) for example in examples]
        ids = padded([row[0] for row in rows])
        learner = torch.tensor([int(example.learner) for example in examples])
        operations, chars, appended = (
            torch.tensor([label for row in rows for label in row[column]]) for column in (1, 2, 3)
        )
        chars[chars < len(SPECIALS)] = IGNORE
        appends = torch.where(operations == IGNORE, IGNORE, appended != IGNORE)
        appended[appended < len(SPECIALS)] = IGNORE
        return Labelled(ids, learner, operations, chars, appends, appended)

    def _row(self, example: Example, random: Random) -> tuple[list[int], ...]:
        text, fixes = example.faulty
        ids = self.vocabulary.encode(text)
        operations = [KEEP] * (len(ids) - 1) + [IGNORE]
        chars = [IGNORE] * len(ids) if example.picked_only else ids.copy()
        appended = [IGNORE] * len(ids)
        for start, end, right, kind in fixes:
            rights = self.vocabulary.encode(right)[1:-1]
            if start == end:
                appended[start] = rights[0]
            for i, at in enumerate(range(start + 1, end + 1)):
                if not right:
                    operations[at], chars[at] = DELETE, IGNORE
                elif kind == "mask":
                    ids[at], operations[at], chars[at] = MASK, IGNORE, rights[i]
                else:
                    operations[at], chars[at] = KEEP if ids[at] == rights[i] else REPLACE, rights[i]
        if not example.picked_only and random.random() > _UNMASKED_SHARE:
            rate = random.uniform(0, self.masking)
            for at, char in enumerate(chars):
                if operations[at] == KEEP and char >= len(SPECIALS) and random.random() < rate:
                    ids[at], operations[at] = MASK, IGNORE
        return ids, operations, chars, appended


def padded(rows: Sequence[Sequence[int]]) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=PAD)
