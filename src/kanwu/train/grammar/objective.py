"""Seq2Edit's loss, and its dev scores."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn

from kanwu.correctors.corrector import apply_changes
from kanwu.correctors.grammar.spec import Seq2EditSpec
from kanwu.correctors.grammar.tags import Tags
from kanwu.correctors.network import Floats
from kanwu.scoring.edits import score_edits
from kanwu.text.tokens import PAD, Vocabulary
from kanwu.train.data.labels import IGNORE
from kanwu.train.grammar.labels import Tagged
from kanwu.train.grammar.network import OPERATIONS, GrammarNetwork
from kanwu.train.grammar.views import Crown, Heads, Pointer
from kanwu.train.halves import trunk
from kanwu.train.loop import Objective
from kanwu.train.scores import DevSet, LiveNetwork, Score


class LiveEditor(LiveNetwork):
    def __init__(self, network: GrammarNetwork) -> None:
        super().__init__(network.base)
        self._crown_view, self._heads_view = Crown(network), Heads(network)
        self._pointer = Pointer(network)

    def destinations(self, moving: Floats, states: Floats, distances: NDArray[np.int64]) -> Floats:
        given = (torch.from_numpy(part).to(self._device) for part in (moving, states, distances))
        found: Tensor = self._pointer(*given)
        return found.float().cpu().numpy()


class Editing(Objective):
    def __init__(
        self,
        network: GrammarNetwork,
        spec: Seq2EditSpec,
        vocabulary: Vocabulary,
        dev_sets: Sequence[DevSet],
    ) -> None:
        super().__init__()
        self.network = network
        self._spec, self._vocabulary, self._dev_sets = spec, vocabulary, dev_sets

    def matrices(self) -> Iterable[Tensor]:
        return (m.weight for m in self.network.adapters.modules() if isinstance(m, nn.Linear))

    def forward(self, batch: Tagged, progress: float) -> Tensor:
        network = self.network
        states = network(batch.ids, trunk(network.base, batch.ids, batch.learner))
        gate = network.gate(states)
        replaced, appended = batch.chars != IGNORE, batch.appended != IGNORE
        written = batch.ids[batch.ids != PAD][replaced, None]
        chars = network.characters(states[replaced]).scatter(1, written, -1e4)
        parts = [
            (gate[:, :OPERATIONS], batch.operations),
            (gate[:, OPERATIONS:], batch.appends),
            (chars, batch.chars[replaced]),
            (network.appended(states[appended]), batch.appended[appended]),
            self._pointing(batch, states),
        ]
        losses = [F.cross_entropy(x.float(), labels, reduction="sum") for x, labels in parts]
        return torch.stack(losses).sum() / len(states)

    def _pointing(self, batch: Tagged, states: Tensor) -> tuple[Tensor, Tensor]:
        movers = batch.distances.nonzero()[:, 0]
        sentences = (batch.ids != PAD).nonzero()[:, 0]
        distances = torch.arange(len(states), device=states.device) - movers[:, None]
        distances = distances.masked_fill(sentences != sentences[movers, None], len(states) + 1000)
        logits = self.network.destinations(states[movers], states, distances)
        return logits, movers + batch.distances[movers]

    def score(self) -> dict[str, Score]:
        """One round at probability 0.5, with no spelling stage before it."""
        tags, scores = Tags(self._spec, self._vocabulary, LiveEditor(self.network)), {}
        for dev in self._dev_sets:
            encoded = tags.read([source for source, _ in dev.readings], dev.writer)
            triples = []
            for (source, targets), rows in zip(dev.readings, encoded, strict=True):
                changes = tags.changes(source, rows)
                sure = (c for c in changes if c.confidence >= 0.5)
                triples.append((source, targets, apply_changes(source, sure)))
            scores[dev.name] = Score(100 * score_edits(triples).f(0.5), measure="F0.5")
        return scores
