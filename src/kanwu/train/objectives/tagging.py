"""Trains an edit tagger, alone or as the student of a larger one."""

import copy
import re
from collections.abc import Iterable, Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.func import functional_call

from kanwu.correctors.corrector import Change
from kanwu.correctors.suspects import Suspects, Window
from kanwu.text.edit import Writer
from kanwu.text.likeness import readings
from kanwu.text.tokens import Vocabulary
from kanwu.train.data.labels import IGNORE, Labelled
from kanwu.train.loop import Objective
from kanwu.train.scores import LiveNetwork, Score, read_dev_sets
from kanwu.train.settings import TaggerStage
from kanwu.train.tagger import KEEP, REPLACE, Tagger

_HEAT = 1.5
_LABELS_BESIDE_TEACHER = 0.3
_APPEND_WEIGHT = 2.0
_STATES_WEIGHT = 0.5
_SUSPECT = 0.02
"""A right character that the gate doubts this much is always in the character loss."""
_THRESHOLD = 0.5
_FINAL = re.compile("(?=[aeiouv])")


class Sounds(nn.Module):
    """Vectors for each token's syllable, initial and final, which characters learn together."""

    def __init__(self, tokens: Sequence[str], width: int) -> None:
        super().__init__()
        numbers: dict[tuple[int, str], int] = {}
        rows = []
        for token in tokens:
            parts = [*readings(token)[:1]]
            parts += _FINAL.split(parts[0], 1) if parts else []
            row = [numbers.setdefault(part, len(numbers) + 1) for part in enumerate(parts)]
            rows.append(row + [0] * (3 - len(row)))
        self.features = nn.Buffer(torch.tensor(rows))
        self.vectors = nn.Embedding(len(numbers) + 1, width, padding_idx=0)
        nn.init.zeros_(self.vectors.weight)

    def forward(self) -> Tensor:
        vectors: Tensor = self.vectors(self.features)
        return vectors.sum(1)


class Tagging(Objective):
    """The loss is correction + λ × detection: the character heads', and the gate's."""

    def __init__(
        self,
        stage: TaggerStage,
        tagger: Tagger,
        vocabulary: Vocabulary,
        teacher: Tagger | None = None,
    ) -> None:
        super().__init__()
        self.stage = stage
        self.vocabulary = vocabulary
        self.dev_sets = read_dev_sets(stage)
        self.tagger = tagger
        self.teacher = teacher and teacher.requires_grad_(False)
        width = tagger.token.embedding_dim
        self.sounds = Sounds(vocabulary.tokens, width) if stage.sounds else None
        # A new student also learns to give its teacher's states, through this map.
        self.bridge = None
        if teacher and stage.start is None:
            self.bridge = nn.Linear(width, teacher.token.embedding_dim)
        for module in tagger.modules():
            if isinstance(module, nn.Dropout):
                module.p = stage.dropout
        if stage.frozen_layers:
            inputs = tagger.token, tagger.position, tagger.writer, tagger.norm
            for module in (*inputs, *tagger.layers[: stage.frozen_layers]):
                module.requires_grad_(False)

    def matrices(self) -> Iterable[Tensor]:
        return (weight for weight in self.tagger.layers.parameters() if weight.ndim == 2)

    def folded(self) -> Tagger:
        """A copy of the tagger, with the sound vectors added into its token table."""
        tagger = copy.deepcopy(self.tagger).eval()
        tagger.token.weight.data = self._table().detach().clone()
        return tagger

    def _table(self) -> Tensor:
        table = self.tagger.token.weight
        return table + self.sounds() if self.sounds else table

    def forward(self, batch: Labelled, progress: float) -> Tensor:
        tagger, table = self.tagger, self._table()
        states = functional_call(tagger, {"token.weight": table}, (batch.ids, batch.learner))
        gate = tagger.gate(states).float()
        gates = (gate[:, :3], batch.operations), (gate[:, 3:], batch.appends)
        detection = sum(_mean(_errors(logits, labels), labels) for logits, labels in gates)
        at, weights = self._sample(batch, gate.detach())
        chars = tagger.char(states[at], table).float()
        correction = _mean(weights * _errors(chars, batch.chars[at]), batch.chars)
        gaps = batch.appended != IGNORE
        appended = _errors(tagger.append(states[gaps], table).float(), batch.appended[gaps])
        loss = correction + self.stage.detection * detection
        if self.teacher:
            with torch.no_grad():
                taught = self.teacher(batch.ids, batch.learner)
                its_gate = self.teacher.gate(taught).float().split((3, 2), 1)
                its_chars = self.teacher.char(taught[at], self.teacher.token.weight).float()
            loss = _LABELS_BESIDE_TEACHER * loss
            gap = _mean(weights * _divergence(chars, its_chars), batch.chars)
            loss = loss + (1 - _LABELS_BESIDE_TEACHER) * gap
            for (logits, labels), its in zip(gates, its_gate, strict=True):
                gap = _mean(_divergence(logits, its) * (labels != IGNORE), labels)
                loss = loss + self.stage.detection * gap
            if self.bridge:
                gap = F.mse_loss(self.bridge(states).float(), taught.float())
                loss = loss + _STATES_WEIGHT * (1 - progress) * gap
        return loss + _APPEND_WEIGHT * appended.sum() / len(states)

    def _sample(self, batch: Labelled, gate: Tensor) -> tuple[Tensor, Tensor]:
        """The tokens that the character head is run on, and weights that leave its loss unbiased.

        The head is costly, and has little to learn where the gate is sure of a right character.
        """
        doubt = gate[:, :3].softmax(1)[:, REPLACE] / _SUSPECT
        chance = torch.where(batch.operations == KEEP, doubt.clamp(self.stage.char_share, 1), 1)
        at = ((torch.rand_like(chance) < chance) & (batch.chars != IGNORE)).nonzero()[:, 0]
        return at, 1 / chance[at]

    def score(self) -> dict[str, Score]:
        if not self.dev_sets:
            return {}
        network = LiveNetwork(self.folded())
        suspects = Suspects(self.vocabulary, [network], [1.0])

        def propose(texts: Sequence[str], writer: Writer) -> list[list[Change]]:
            rows = network.encode([self.vocabulary.encode(text) for text in texts], writer)
            return [
                _likely(suspects, Window(text, 0, len(text), [row]))
                for text, row in zip(texts, rows, strict=True)
            ]

        return {dev.name: dev.score(propose) for dev in self.dev_sets}


def _likely(suspects: Suspects, window: Window) -> list[Change]:
    """Every one-character step that is likelier than not."""
    return [
        Change(step.start, step.end, step.replacement, step.probability)
        for step in suspects.candidates(window)
        if step.probability > _THRESHOLD and step.end - step.start <= 1
    ]


def _errors(logits: Tensor, labels: Tensor) -> Tensor:
    return F.cross_entropy(logits, labels, ignore_index=IGNORE, reduction="none")


def _divergence(logits: Tensor, taught: Tensor) -> Tensor:
    ours, its = (logits / _HEAT).log_softmax(1), (taught / _HEAT).log_softmax(1)
    return _HEAT**2 * F.kl_div(ours, its, reduction="none", log_target=True).sum(1)


def _mean(losses: Tensor, labels: Tensor) -> Tensor:
    """Over the labelled tokens, of which a batch may have none."""
    return losses.sum() / (labels != IGNORE).sum().clamp(min=1)
