"""Trains an encoder-decoder to write each token of a correction."""

from collections.abc import Iterable, Mapping, Sequence

import torch
import torch.nn.functional as F
from accelerate.utils import send_to_device
from torch import Tensor, nn

from kanwu.scoring.counts import Counts
from kanwu.train.loop import Objective
from kanwu.train.scores import Score
from kanwu.train.seq2seq.batches import Batch
from kanwu.train.seq2seq.network import PADDING, Seq2Seq, packed
from kanwu.train.seq2seq.settings import Seq2SeqStage


class Writing(Objective):
    def __init__(
        self,
        stage: Seq2SeqStage,
        network: Seq2Seq,
        common: Sequence[int],
        dev_sets: Mapping[str, Sequence[Batch]],
    ) -> None:
        """If there are `common` tokens, the softmax is over those and a batch's own."""
        super().__init__()
        self.network = network
        self.common = nn.Buffer(torch.tensor(common, dtype=torch.long))
        self.dev_sets = dev_sets
        for module in network.modules():
            if isinstance(module, nn.Dropout):
                module.p = stage.dropout
        frozen: list[nn.Module] = [network.token, network.head] if stage.frozen_vocabulary else []
        if stage.frozen_layers:
            for encoder in filter(None, (network.encoder, network.context)):
                frozen += encoder.positions, *encoder.layers[: stage.frozen_layers]
            frozen += [network.copying.writer] if network.copying else []
        for module in frozen:
            module.requires_grad_(False)

    def matrices(self) -> Iterable[Tensor]:
        return (
            weight
            for name, weight in self.network.named_parameters()
            if "layers." in name and weight.ndim == 2
        )

    def forward(self, batch: Batch, progress: float) -> Tensor:
        targets = packed(batch.tokens).flat(batch.targets)
        if not len(self.common):
            return F.nll_loss(self._scores(batch), targets, ignore_index=PADDING)
        among = torch.unique(torch.cat([self.common, batch.source.flatten(), targets]).clamp(min=0))
        columns = torch.where(targets == PADDING, PADDING, torch.searchsorted(among, targets))
        return F.nll_loss(self._scores(batch, among), columns, ignore_index=PADDING)

    def _scores(self, batch: Batch, among: Tensor | None = None) -> Tensor:
        memory = self.network.encode(batch.source, batch.context, batch.offset, batch.learner)
        packing = packed(batch.tokens)
        return self.network.decode(memory, batch.tokens, batch.places, packing, among=among)[0]

    def score(self) -> dict[str, Score]:
        return {
            name: Score(100 * sum(map(self._steps, batches), Counts()).f(0.5), None, "step F0.5")
            for name, batches in self.dev_sets.items()
        }

    def _steps(self, batch: Batch) -> Counts:
        """The first steps of edits, when the decoder is given the right tokens before them."""
        batch = send_to_device(batch, self.common.device)
        flat = packed(batch.tokens).flat
        at, lag = batch.places.clamp(min=0).unbind(2)
        copies, targets = flat(batch.source.gather(1, at)), flat(batch.targets)
        written = self._scores(batch).argmax(1)
        counted = (flat(lag) == 0) & (targets != PADDING)
        made, needed = counted & (written != copies), counted & (targets != copies)
        right = int((made & (written == targets)).sum())
        return Counts.of(right=right, proposed=int(made.sum()), wanted=int(needed.sum()))
