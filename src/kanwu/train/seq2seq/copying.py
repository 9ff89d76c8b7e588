"""What lets a new, shallow decoder follow its source: it is told its place, and it can point."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from kanwu.train.seq2seq.layers import Shape, zeroed
from kanwu.train.tagger import Packing

_REACH = 16
"""How far from its place the decoder tells positions apart."""
_LAGS = 8


class Copying(nn.Module):
    """`places` has a position in `source` and a lag for each token; `memory` is in rows."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width = shape.width
        self.writer = nn.Embedding(2, width)
        self.lag = nn.Embedding(_LAGS, width)
        nn.init.normal_(self.lag.weight, std=0.3)
        self.lag.weight.data[0] = 0
        self.read = zeroed(nn.Linear(3 * width, width))
        self.transform = nn.Sequential(nn.Linear(width, width), nn.GELU(), shape.norm())
        self.query = zeroed(nn.Linear(width, width))
        self.offsets = zeroed(nn.Linear(width, 2 * _REACH + 1))
        self.offsets.bias.data[_REACH - 1 : _REACH + 3] = torch.tensor([1.0, 8, 4, 3])
        self.share = zeroed(nn.Linear(width, 1))

    def enter(self, states: Tensor, packing: Packing, places: Tensor, memory: Tensor) -> Tensor:
        """The decoder starts from the encoder's state at the token that it would write over next.

        It also reads its own last token, and the states on both sides of its place.
        """
        at, lag = places.unbind(2)
        length = memory.size(1)
        rows = torch.arange(memory.size(0), device=at.device)[:, None] * length
        behind, here, over = (
            F.embedding(packing.flat(rows + each.clamp(0, length - 1)), memory.flatten(0, 1))
            for each in (at - 1, at, at + lag)
        )
        read: Tensor = self.read(torch.cat([states, behind, here], 1))
        lagging: Tensor = self.lag(packing.flat(lag.clamp(max=_LAGS - 1)))
        return over + read + lagging

    def mix(
        self,
        states: Tensor,
        packing: Packing,
        places: Tensor,
        memory: Tensor,
        source: Tensor,
        logits: Tensor,
    ) -> Tensor:
        """Log-probabilities of a mixture: write by `logits`, or point at a token of `source`."""
        at = packing.flat(places[:, :, :1])
        tokens = packing.flat(source[:, None].expand(*places.shape[:2], -1))
        offsets = torch.arange(source.size(1), device=at.device) - at
        near = self.offsets(states).gather(1, offsets.clamp(-_REACH, _REACH) + _REACH)
        alike = packing.flat(packing.rows(self.query(states)) @ memory.mT) / states.size(1) ** 0.5
        pointed = torch.where(tokens < 0, -1e9, near.float() + alike.float()).softmax(1)
        share = self.share(states).float()
        written = (-share).sigmoid() * logits.softmax(1)
        mixed: Tensor = written.scatter_add(1, tokens.clamp(min=0), share.sigmoid() * pointed)
        return (mixed + 1e-20).log()
