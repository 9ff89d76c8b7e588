"""Draws batches: Chinese sentences with planted errors, or English ones with their neighbours."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kanwu.correctors.seq2seq.cursor import places
from kanwu.correctors.seq2seq.inputs import framed, longest
from kanwu.correctors.seq2seq.pieces import Codec
from kanwu.correctors.seq2seq.spec import Seq2SeqSpec
from kanwu.errors import KanwuError
from kanwu.train.data.corpus import read_all_pairs
from kanwu.train.data.examples import Examples
from kanwu.train.seq2seq.network import PADDING
from kanwu.train.seq2seq.settings import Seq2SeqStage

_COUNTED_TOKENS = 200_000
_SHORT, _LIKE = 12, 1.4
"""Lengths are alike up to the first, and from there on within this factor."""


class Lesson(NamedTuple):
    """A sentence and its correction, as token ids."""

    source: list[int]
    target: list[int]
    learner: bool = True
    before: Sequence[list[int]] = ()
    after: Sequence[list[int]] = ()


class Batch(NamedTuple):
    """Rows, padded with `PADDING`: the encoders' inputs, the decoder's, and its targets."""

    source: Tensor
    context: Tensor
    offset: Tensor
    learner: Tensor
    tokens: Tensor
    places: Tensor
    targets: Tensor


def batch_of(lessons: Sequence[Lesson], spec: Seq2SeqSpec) -> Batch:
    frame = spec.frame
    inputs = [framed(spec, each.source, each.before, each.after) for each in lessons]
    given = len(frame.start) - 1
    reached = (
        [(at + len(frame.opening), lag) for at, lag in places(each.source, each.target)]
        for each in lessons
    )
    return Batch(
        _padded(each.source for each in inputs),
        _padded(each.context for each in inputs),
        torch.tensor([each.offset for each in inputs]),
        torch.tensor([int(each.learner) for each in lessons]),
        _padded([*frame.start, *each.target] for each in lessons),
        _padded(row[:1] * given + row for row in reached),
        _padded([*[PADDING] * given, *each.target, frame.end] for each in lessons),
    )


def _padded(rows: Iterable[Sequence[object]]) -> Tensor:
    return pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=PADDING)


def read_lessons(file: str, codec: Codec, spec: Seq2SeqSpec) -> Iterator[Lesson]:
    """The pairs that fit the network. Neighbours are as they were written, in the same `doc`."""
    for doc, group in groupby(read_all_pairs([Path(file)]), lambda pair: pair.doc):
        pairs = list(group)
        sources = [codec.encode(pair.source).ids for pair in pairs]
        back, on = (0, 0) if doc is None else (spec.before, spec.after)
        for i, (pair, source) in enumerate(zip(pairs, sources, strict=True)):
            target = codec.encode(pair.targets[0]).ids
            if source and target and max(len(source), len(target)) <= longest(spec):
                yield Lesson(
                    source, target, True, sources[max(i - back, 0) : i], sources[i + 1 :][:on]
                )


@dataclass(frozen=True)
class Planted:
    examples: Examples
    codec: Codec
    spec: Seq2SeqSpec

    def __call__(self, random: Random, tokens: int) -> list[Lesson]:
        lessons: list[Lesson] = []
        while not lessons:
            for faulty, learner, _ in self.examples.draw(random, tokens):
                source, target = (self.codec.encode(t).ids for t in (faulty.text, faulty.fixed))
                if len(source) <= longest(self.spec):
                    lessons.append(Lesson(source, target, learner))
        return lessons


class Pooled:
    """Sentences of like length make a batch, since attention pays for padding."""

    def __init__(self, stage: Seq2SeqStage, codec: Codec, spec: Seq2SeqSpec) -> None:
        random = Random(stage.seed)
        groups: defaultdict[int, list[Lesson]] = defaultdict(list)
        for lesson in chain.from_iterable(read_lessons(file, codec, spec) for file in stage.pairs):
            if lesson.source != lesson.target or random.random() < stage.unchanged:
                groups[int(math.log(max(len(lesson.source), _SHORT), _LIKE))].append(lesson)
        if not groups:
            raise KanwuError(f"stage {stage.name} has no sentences to train on")
        self._groups = list(groups.values())
        self._sizes = [sum(len(each.source) + 1 for each in group) for group in self._groups]

    def __call__(self, random: Random, tokens: int) -> list[Lesson]:
        """Every sentence is as likely to be drawn as any other."""
        (group,) = random.choices(self._groups, self._sizes)
        lessons: list[Lesson] = []
        while tokens > 0:
            lessons.append(random.choice(group))
            tokens -= len(lessons[-1].source) + 1
        return lessons


@dataclass(frozen=True)
class Batches:
    lessons: Planted | Pooled
    spec: Seq2SeqSpec

    def __call__(self, random: Random, tokens: int) -> Batch:
        return batch_of(self.lessons(random, tokens), self.spec)

    def commonest(self, count: int) -> list[int]:
        """The tokens that the targets of a sample have most often."""
        draws = (self.lessons(Random(seed), 1000) for seed in range(_COUNTED_TOKENS // 1000))
        counts = Counter(token for each in chain.from_iterable(draws) for token in each.target)
        return [token for token, _ in counts.most_common(count)]
