"""The English tagger's loss, and its scores on the tags of dev sentences."""

from collections.abc import Iterable, Mapping, Sequence

import torch
import torch.nn.functional as F
from accelerate.utils import send_to_device
from torch import Tensor

from kanwu.scoring.counts import Counts
from kanwu.train.english.examples import IGNORED, Batch
from kanwu.train.english.network import EnglishTagger
from kanwu.train.loop import Objective
from kanwu.train.scores import Score

_OTHER = 1


class EnglishTagging(Objective):
    def __init__(self, tagger: EnglishTagger, dev: Mapping[str, Sequence[Batch]]) -> None:
        super().__init__()
        self.tagger = tagger
        self._dev = dev

    def forward(self, batch: Batch, progress: float) -> Tensor:
        actions, insertions = self.tagger(batch.ids, batch.traits, batch.learner)
        return F.nll_loss(actions, batch.actions) + F.nll_loss(insertions, batch.insertions)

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
