"""The edit tagger: a BERT encoder with a gate and two character heads."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from kanwu.text.tokens import MAX_TOKENS, PAD

KEEP, REPLACE, DELETE = range(3)
_EPSILON = 1e-12


class Packing:
    """Moves between padded rows and the flat run of their real tokens.

    Only attention needs rows, so padding costs the dense layers nothing.
    """

    def __init__(self, ids: Tensor) -> None:
        real = ids != PAD
        self._real = real.flatten().nonzero()[:, 0]
        self._slots = (real.flatten().cumsum(0) - 1).view_as(ids)
        self.mask = torch.where(real, 0.0, -1e9)[:, None, None]

    def flat(self, rows: Tensor) -> Tensor:
        return rows.flatten(0, 1).index_select(0, self._real)

    def rows(self, flat: Tensor) -> Tensor:
        return F.embedding(self._slots, flat)

    def attend(self, flat: Tensor, heads: int) -> Tensor:
        """Self-attention, from each token's query, key and value. These steps export well."""
        query, key, value = self._by_head(flat, heads)
        scores = query @ key.mT * query.size(3) ** -0.5 + self.mask
        return self._from_heads(scores.softmax(-1) @ value)

    def attend_fused(self, flat: Tensor, heads: int) -> Tensor:
        """The same in one kernel, for a GPU. Not cuDNN's, which is built anew for each shape."""
        rows = flat.index_select(0, self._slots.flatten()).view(*self._slots.shape, 3, heads, -1)
        query, key, value = rows.permute(2, 0, 3, 1, 4)
        with sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
            attended = F.scaled_dot_product_attention(query, key, value, self.mask.to(flat.dtype))
        return self.flat(attended.transpose(1, 2)).flatten(1)

    def _by_head(self, flat: Tensor, heads: int) -> list[Tensor]:
        """Queries, keys and values, each as rows by heads, in one copy from their flat run."""
        vectors = flat.reshape(-1, flat.size(1) // (3 * heads))
        own = torch.arange(3 * heads, device=flat.device)[:, None]
        places = self._slots[:, None] * (3 * heads) + own
        return [F.embedding(each, vectors) for each in places.chunk(3, dim=1)]

    def _from_heads(self, rows: Tensor) -> Tensor:
        """The flat run, in one copy from rows by heads."""
        _, heads, width, size = rows.shape
        first = self._real + self._real // width * ((heads - 1) * width)
        places = first[:, None] + torch.arange(heads, device=rows.device) * width
        return F.embedding(places, rows.reshape(-1, size)).flatten(1)


class Layer(nn.Module):
    def __init__(self, width: int, heads: int, inner: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv = nn.Linear(width, 3 * width)
        self.out = nn.Linear(width, width)
        self.norm1 = nn.LayerNorm(width, _EPSILON)
        self.up = nn.Linear(width, inner)
        self.down = nn.Linear(inner, width)
        self.norm2 = nn.LayerNorm(width, _EPSILON)
        self.dropout = nn.Dropout(0.0)

    def forward(self, states: Tensor, packing: Packing) -> Tensor:
        attend = packing.attend_fused if states.is_cuda else packing.attend
        attended = attend(self.qkv(states), self.heads)
        states = self.norm1(states + self.dropout(self.out(attended)))
        result: Tensor = self.norm2(states + self.dropout(self.down(F.gelu(self.up(states)))))
        return result


class CharHead(nn.Module):
    """BERT's masked-language-model head, tied to the token table."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.dense = nn.Linear(width, width)
        self.norm = nn.LayerNorm(width, _EPSILON)
        self.bias = nn.Parameter(torch.zeros(size))

    def forward(self, states: Tensor, table: Tensor) -> Tensor:
        return F.linear(self.norm(F.gelu(self.dense(states))), table, self.bias)


class Tagger(nn.Module):
    """An encoder of `size` tokens, and three heads on its states.

    `gate` gives five logits: keep, replace or delete this token, then add nothing or something
    after it. `char` gives the right character here, and `append` the one to add.
    """

    def __init__(self, size: int, width: int, depth: int, heads: int, inner: int) -> None:
        super().__init__()
        self.heads = heads
        self.token = nn.Embedding(size, width)
        self.position = nn.Embedding(MAX_TOKENS, width)
        self.writer = nn.Embedding(2, width)
        self.norm = nn.LayerNorm(width, _EPSILON)
        self.layers = nn.ModuleList(Layer(width, heads, inner) for _ in range(depth))
        self.gate = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, 5))
        self.char = CharHead(width, size)
        self.append = CharHead(width, size)

    def forward(self, ids: Tensor, learner: Tensor) -> Tensor:
        """The states of the real tokens of `ids`, flat; `learner` is 0 or 1 for each row."""
        packing = Packing(ids)
        rows = self.token(ids) + self.position(torch.arange(ids.size(1), device=ids.device))
        states: Tensor = self.norm(packing.flat(rows + self.writer(learner)[:, None]))
        for layer in self.layers:
            states = layer(states, packing)
        return states
