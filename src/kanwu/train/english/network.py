"""The English tagger: the lower layers of a BERT-type encoder, and two heads of tags."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from kanwu.correctors.english.pieces import TRAITS
from kanwu.text.tokens import MAX_TOKENS
from kanwu.train.narrowing import narrow
from kanwu.train.tagger import Layer, Packing

_GAIN = 4.0
"""New weights are multiplied by this, so that they learn faster than the pretrained ones."""
_KEEPING = 3.0


class Head(nn.Linear):
    """Log-probabilities of tags, the first of which is to keep.

    One logit says whether there is an error, so that every kind of error trains it.
    """

    def forward(self, input: Tensor) -> Tensor:
        logits = super().forward(input).float() * _GAIN
        keep = logits[:, :1] + _KEEPING
        return torch.cat(
            [F.logsigmoid(keep), F.logsigmoid(-keep) + logits[:, 1:].log_softmax(1)], 1
        )


class EnglishTagger(nn.Module):
    """`action` tags a word by its first piece, and `insertion` the gap before it.

    The first `frozen` layers do not train, nor does the token table below them. The traits of the
    words and the kind of writer come in above them.
    """

    def __init__(
        self,
        size: int,
        width: int,
        depth: int,
        heads: int,
        inner: int,
        frozen: int,
        tags: tuple[int, int],
    ) -> None:
        super().__init__()
        self.frozen = frozen
        self.shape = size, width, depth, heads, inner, frozen
        self.pieces = nn.Embedding(size, width)
        self.position = nn.Embedding(MAX_TOKENS, width)
        self.norm = nn.LayerNorm(width, 1e-12)
        self.layers = nn.ModuleList(Layer(width, heads, inner) for _ in range(depth))
        self.traits = nn.Linear(TRAITS, width)
        self.writer = nn.Embedding(2, width)
        self.mix = nn.Linear(2 * width, 2 * width)
        self.action = Head(2 * width, tags[0])
        self.insertion = Head(2 * width, tags[1])
        for new in (self.traits, self.writer, self.action, self.insertion):
            for weight in new.parameters():
                nn.init.zeros_(weight)
        for fixed in (self.pieces, self.position, self.norm, self.layers[:frozen]):
            fixed.requires_grad_(not frozen)

    def narrow(self, inner: int, read: Callable[[], object]) -> None:
        """Leave at most `inner` units in each layer. All then train, to make up for the loss."""
        size, width, depth, heads, wider, frozen = self.shape
        if inner < wider:
            narrow([each for each in self.layers if isinstance(each, Layer)], inner, read)
            self.shape = size, width, depth, heads, inner, frozen
            self.layers.requires_grad_(True)

    def forward(self, ids: Tensor, traits: Tensor, learner: Tensor) -> tuple[Tensor, Tensor]:
        """A row for each real piece of `ids`, as in `traits`; `learner` is 0 or 1 for each row."""
        return self.tags(self.encode(ids, traits, learner))

    def encode(self, ids: Tensor, traits: Tensor, learner: Tensor) -> Tensor:
        packing = Packing(ids)
        rows = self.pieces(ids) + self.position(torch.arange(ids.size(1), device=ids.device))
        states: Tensor = self.norm(packing.flat(rows))
        for number, layer in enumerate(self.layers):
            if number == self.frozen:
                writer = packing.flat(self.writer(learner[:, None].expand_as(ids)))
                states = states + (self.traits(traits) + writer) * (_GAIN / 2)
            states = layer(states, packing)
        return states

    def tags(self, states: Tensor) -> tuple[Tensor, Tensor]:
        before = torch.cat([states[:1], states[:-1]])
        mixed = F.gelu(self.mix(torch.cat([before, states], 1)))
        return self.action(mixed), self.insertion(mixed)
