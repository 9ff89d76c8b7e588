"""Trains a cross-encoder: as an estimator of F0.5, or as one of the two classifiers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kanwu.correctors.ranking.cross_encoder import Row, encode, estimate_of
from kanwu.correctors.ranking.estimate import SOURCE, Estimate, Poll, Version
from kanwu.correctors.ranking.marks import only_punctuation
from kanwu.errors import KanwuError
from kanwu.text.tokens import PAD, Vocabulary
from kanwu.train.loop import Objective
from kanwu.train.ranking.lessons import Lesson, dev_scores, read_lessons
from kanwu.train.ranking.network import CrossEncoder
from kanwu.train.ranking.settings import RankerStage
from kanwu.train.scores import Score

_WITHIN_LIST = 3.0
"""How much more an error counts in `centred` where it differs from the rest of its list's."""


class Item(NamedTuple):
    """One input and its label. No version means the source alone."""

    lesson: Lesson
    version: Version | None
    label: float


class Batch(NamedTuple):
    tokens: Tensor
    labels: Tensor
    """A row for each list."""
    words: Tensor
    """At each real token: whether its patch is right, or -1 if it is in none."""


def items(lesson: Lesson, task: str) -> list[Item]:
    """What a network with this task is asked about a lesson."""
    truths = lesson.truths
    if task == "right":
        return [Item(lesson, None, truths[SOURCE])]
    if task == "punctuation":
        marked = (version for version in truths if only_punctuation(lesson.reading, version))
        return [Item(lesson, each, truths[each] == max(truths.values()) > 0) for each in marked]
    return [Item(lesson, version, truth) for version, truth in truths.items()]


@dataclass(frozen=True)
class Batches:
    lists: Sequence[Sequence[Item]]
    size: int
    vocabulary: Vocabulary

    @classmethod
    def read(cls, stage: RankerStage, vocabulary: Vocabulary) -> Batches:
        lists = [found for each in read_lessons(stage.lists) if (found := items(each, stage.task))]
        if not lists:
            raise KanwuError(f"stage {stage.name} has nothing to train on in its `lists`")
        return cls(lists, stage.size if stage.task == "quality" else 1, vocabulary)

    def __call__(self, random: Random, tokens: int) -> Batch:
        """Whole lists. A long one is sampled, and a short one is padded with its worst."""
        rows, labels, words = [], [], list[float]()
        while len(words) < tokens:
            whole = random.choice(self.lists)
            drawn = random.sample(whole, min(len(whole), self.size))
            drawn += [min(drawn, key=lambda item: item.label)] * (self.size - len(drawn))
            labels.append([float(item.label) for item in drawn])
            for lesson, version, _ in drawn:
                rows.append(row := encode(self.vocabulary, lesson.reading, version))
                patches = zip(version or (), row.places, strict=True)
                rights = {at: patch in lesson.right for patch, places in patches for at in places}
                words += [float(rights.get(at, -1)) for at in range(len(row.tokens))]
        return Batch(_padded(rows), torch.tensor(labels), torch.tensor(words))


def _padded(rows: Iterable[Row]) -> Tensor:
    tokens = [torch.from_numpy(row.tokens) for row in rows]
    return pad_sequence(tokens, batch_first=True, padding_value=PAD)


def list_loss(name: str, logits: Tensor, labels: Tensor) -> Tensor:
    """Of logits and true scores, with a row for each list."""
    best = (labels == labels.amax(1, keepdim=True)).float()
    if name == "best":
        return F.binary_cross_entropy_with_logits(logits, best * (labels > 0))
    if name == "listwise":
        return F.cross_entropy(logits, best / best.sum(1, keepdim=True))
    errors = logits.sigmoid() - labels
    within = errors.var(1, correction=0).mean() if name == "centred" else 0
    return errors.square().mean() + _WITHIN_LIST * within


class Ranking(Objective):
    def __init__(self, stage: RankerStage, network: CrossEncoder, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.stage = stage
        self.network = network
        self.vocabulary = vocabulary
        self.dev = read_lessons(stage.dev, stage.dev_sentences)

    def matrices(self) -> Iterable[Tensor]:
        return (weight for weight in self.network.layers.parameters() if weight.ndim == 2)

    def forward(self, batch: Batch, progress: float) -> Tensor:
        logits = self.network(*batch.tokens.unbind(2)).float()
        lengths = (batch.tokens[..., 0] != PAD).sum(1)
        pairs = logits[lengths.cumsum(0) - lengths, 0].view_as(batch.labels)
        if self.stage.task != "quality":
            return F.binary_cross_entropy_with_logits(pairs, batch.labels)
        at = batch.words >= 0
        words = F.binary_cross_entropy_with_logits(logits[at, 1], batch.words[at], reduction="sum")
        # Scaled down, so that the token head takes little of the clipped gradient.
        return list_loss(self.stage.loss, pairs, batch.labels) + 0.01 * words / at.sum().clamp(1)

    def score(self) -> dict[str, Score]:
        if self.stage.task == "quality":
            return dev_scores(self.dev, self._estimate)
        hits = [
            (self._judge(lesson.reading, [version])[0].score >= 0.5) == label
            for each in self.dev
            for lesson, version, label in items(each, self.stage.task)
        ]
        return {self.stage.task: Score(100 * fmean(hits), measure="accuracy")} if hits else {}

    def _estimate(self, reading: str, poll: Poll) -> dict[Version, Estimate]:
        return dict(zip(poll, self._judge(reading, list(poll)), strict=True))

    def _judge(self, reading: str, versions: Sequence[Version | None]) -> list[Estimate]:
        rows = [encode(self.vocabulary, reading, version) for version in versions]
        tokens = _padded(rows).to(self.network.token.weight.device)
        beliefs = self.network(*tokens.unbind(2)).float().sigmoid().cpu()
        parts = beliefs.split([len(row.tokens) for row in rows])
        return [
            estimate_of(part.numpy(), row.places) for part, row in zip(parts, rows, strict=True)
        ]
