"""The English tagger's loss, with or without a teacher, and its scores on dev sentences' tags."""

from collections.abc import Iterable, Mapping, Sequence

import torch
import torch.nn.functional as F
from accelerate.utils import send_to_device
from torch import Tensor, nn

from kanwu.scoring.counts import Counts
from kanwu.train.english.examples import IGNORED, Batch
from kanwu.train.english.network import EnglishTagger
from kanwu.train.loop import Objective
from kanwu.train.scores import Score

_OTHER = 1
_TAUGHT = 0.8
"""The teacher's share in the tags that a student learns. The rest is the labels'."""
_STATES = 0.3
"""The first weight of matching the teacher's last states. It falls to nothing over a stage."""


class EnglishTagging(Objective):
    def __init__(
        self,
        tagger: EnglishTagger,
        dev: Mapping[str, Sequence[Batch]],
        teacher: EnglishTagger | None = None,
    ) -> None:
        super().__init__()
        self.tagger = tagger
        self.teacher = teacher and teacher.requires_grad_(False)
        if teacher:
            self.bridge = nn.Linear(tagger.pieces.embedding_dim, teacher.pieces.embedding_dim)
        self._dev = dev

    def forward(self, batch: Batch, progress: float) -> Tensor:
        states = self.tagger.encode(batch.ids, batch.traits, batch.learner)
        actions, insertions = self.tagger.tags(states)
        loss = F.nll_loss(actions, batch.actions) + F.nll_loss(insertions, batch.insertions)
        if self.teacher is None:
            return loss
        theirs = self.teacher.encode(batch.ids, batch.traits, batch.learner)
        their_actions, their_insertions = self.teacher.tags(theirs)
        taught = _divergence(actions, their_actions, batch.actions)
        taught += _divergence(insertions, their_insertions, batch.insertions)
        apart = F.mse_loss(self.bridge(states).float(), F.layer_norm(theirs, theirs.shape[1:]))
        return loss.lerp(taught, _TAUGHT) + _STATES * (1 - progress) * apart

    def matrices(self) -> Iterable[Tensor]:
        return (weight for weight in self.tagger.layers.parameters() if weight.ndim == 2)

    def score(self) -> dict[str, Score]:
        return {
            name: Score(100 * sum(map(self._counts, batches), Counts()).f(0.5), None, "tag F0.5")
            for name, batches in self._dev.items()
        }

    def _counts(self, batch: Batch) -> Counts:
        batch = send_to_device(batch, self.tagger.mix.weight.device)
        outputs = self.tagger(batch.ids, batch.traits, batch.learner)
        wanted = torch.cat([batch.actions, batch.insertions])
        chosen = torch.cat([output.argmax(1) for output in outputs])
        made = (chosen > _OTHER) & (wanted != IGNORED)
        return Counts.of(
            right=int((made & (chosen == wanted)).sum()),
            proposed=int(made.sum()),
            wanted=int((wanted > 0).sum()),
        )


def _divergence(own: Tensor, theirs: Tensor, labels: Tensor) -> Tensor:
    """The mean over the pieces that have a label."""
    labelled = labels != IGNORED
    each = F.kl_div(own, theirs, reduction="none", log_target=True).sum(1)
    return (each * labelled).sum() / labelled.sum()
