"""Batches of neighbouring sentences: clean text with planted errors, and real pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from kanwu.correctors.english.pieces import Pieces, stacked
from kanwu.text.english_words import capitalised, first_word
from kanwu.text.tokens import MAX_TOKENS
from kanwu.train.english.labels import Labelled, Labeller
from kanwu.train.english.noise import Noiser

IGNORED = -100
_WIDTHS = (24, 32, 32, 48, 48, 48, 64, 64, 96)
"""A batch has one of these. Each row takes as many sentences as fit, so little is padding."""
_RATES = (0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5)
"""How many times the usual number of errors a row has. More than in life, for quicker learning."""
_RUN_ON, _LOWER_START, _SHOUTED = 0.03, 0.012, 0.006

Words = list[str]


class Batch(NamedTuple):
    ids: Tensor
    traits: Tensor
    learner: Tensor
    actions: Tensor
    insertions: Tensor


class Collator:
    def __init__(self, pieces: Pieces, actions: Sequence[str], insertions: Sequence[str]) -> None:
        self.pieces = pieces
        self._actions = {tag: number for number, tag in enumerate(actions)}
        self._insertions = {tag: number for number, tag in enumerate(insertions)}

    def size(self, words: Words) -> int:
        return sum(map(self.pieces.size, words)) + 1

    def batch(self, groups: Sequence[Sequence[Labelled]], learner: Sequence[bool]) -> Batch:
        rows = [self.pieces.row([sentence.words for sentence in group]) for group in groups]
        actions, insertions = [], []
        for row, group in zip(rows, groups, strict=True):
            own_actions, own_insertions = [IGNORED] * len(row.ids), [IGNORED] * len(row.ids)
            for starts, sentence in zip(row.starts, group, strict=True):
                for at, tag in zip(starts, sentence.actions, strict=False):
                    own_actions[at] = self._actions[tag]
                for at, tag in zip(starts, sentence.insertions, strict=True):
                    own_insertions[at] = self._insertions[tag]
            actions += own_actions
            insertions += own_insertions
        inputs = stacked(rows, max(len(row.ids) for row in rows))
        flags = torch.tensor(learner, dtype=torch.long)
        ids, traits = map(torch.from_numpy, inputs)
        return Batch(ids, traits, flags, torch.tensor(actions), torch.tensor(insertions))


@dataclass(frozen=True)
class Examples:
    """In `clean` and in `real`, a sentence with no words marks where a text breaks off."""

    clean: Sequence[Words]
    real: Sequence[tuple[Labelled, Words]]
    """Each with its right form."""
    noiser: Noiser
    labeller: Labeller
    collator: Collator
    real_share: float
    learner_share: float

    def __call__(self, random: Random, tokens: int) -> Batch:
        width = random.choice(_WIDTHS)
        groups, learners = [], []
        misses = 0
        while tokens > 0:
            real = bool(self.real) and (not self.clean or random.random() < self.real_share)
            learner = real or random.random() < self.learner_share
            group, size = [], 1
            for sentence in self._real(random) if real else self._planted(learner, width, random):
                if size + self.collator.size(sentence.words) > width:
                    break
                group.append(sentence)
                size += self.collator.size(sentence.words)
            if group:
                groups.append(group)
                learners.append(learner)
                tokens -= size
            elif (misses := misses + 1) % 1000 == 0:
                width = MAX_TOKENS
        return self.collator.batch(groups, learners)

    def _real(self, random: Random) -> Iterator[Labelled]:
        """Some with other errors than their own, so that they cannot be learnt by heart."""
        for at in range(random.randrange(len(self.real)), len(self.real)):
            labelled, right = self.real[at]
            if not right:
                return
            yield labelled if random.random() < 0.6 else self._plant(right, 1.2, True, random)

    def _planted(self, learner: bool, room: int, random: Random) -> Iterator[Labelled]:
        """Planting is slow, so it stops before a sentence that is unlikely to fit in `room`."""
        rate, shouted = random.choice(_RATES), random.random() < _SHOUTED
        at = random.randrange(len(self.clean))
        while at < len(self.clean) and (right := self.clean[at]):
            if (room := room - self.collator.size(right)) < 0:
                return
            at += 1
            following = self.clean[at] if at < len(self.clean) else []
            if right[-1] == "." and following and random.random() < _RUN_ON * rate * learner:
                at += 1
                first, second = (
                    self._faulty(each, rate, learner, random) for each in (right, following)
                )
                joined = [
                    *first[:-1],
                    ",",
                    self.noiser.lexicon.uncapitalised(second[0]),
                    *second[1:],
                ]
                yield self.labeller.label(joined, right + following)
            elif shouted:
                wrong = self._faulty(right, rate, learner, random)
                yield self.labeller.label(*([word.upper() for word in w] for w in (wrong, right)))
            else:
                yield self._plant(self.noiser.disguise(right, random), rate, learner, random)

    def _plant(self, right: Words, rate: float, learner: bool, random: Random) -> Labelled:
        return self.labeller.label(self._faulty(right, rate, learner, random), right)

    def _faulty(self, right: Words, rate: float, learner: bool, random: Random) -> Words:
        wrong = self.noiser.plant(right, rate, learner, random)
        if right[first_word(right)][0].isupper() and random.random() >= _LOWER_START * rate:
            wrong[first_word(wrong)] = capitalised(wrong[first_word(wrong)])
        return wrong
