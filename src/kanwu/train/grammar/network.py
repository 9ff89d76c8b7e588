"""Seq2Edit's network: a spelling tagger whose upper layers have adapters, under new heads.

The tagger's own weights stay as they are, so the two share a file and the lower layers' work.
"""

import copy
from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from kanwu.correctors.grammar.tags import FARTHEST
from kanwu.text.tokens import Vocabulary
from kanwu.train.halves import crown, upper_layers
from kanwu.train.tagger import DELETE, Tagger

MOVE = DELETE + 1
OPERATIONS = MOVE + 1
_POINTER_WIDTH = 64
_UNLIKELY = -3.0
"""The first logit of what the tagger never learnt, beside the like thing that it did."""


class Adapter(nn.Module):
    """A change of low rank to one dense layer (LoRA), which starts as none."""

    def __init__(self, dense: nn.Linear, rank: int) -> None:
        super().__init__()
        self.down = nn.Linear(dense.in_features, rank)
        self.up = nn.Linear(rank, dense.out_features)
        nn.init.zeros_(self.up.weight)
        nn.init.zeros_(self.up.bias)
        dense.register_forward_hook(lambda _, given, output: output + self(given[0]))

    def forward(self, states: Tensor) -> Tensor:
        change: Tensor = self.up(self.down(states))
        return change


class GrammarNetwork(nn.Module):
    """`gate` gives six logits: keep, replace, delete or move, then add nothing or something."""

    def __init__(self, base: Tagger, vocabulary: Vocabulary, phrases: Sequence[str], rank: int):
        super().__init__()
        width = base.token.embedding_dim
        self.base = base.requires_grad_(False)
        upper = upper_layers(base).modules()
        self.adapters = nn.ModuleList(Adapter(m, rank) for m in upper if isinstance(m, nn.Linear))
        self.gate = copy.deepcopy(base.gate).requires_grad_(True)
        self.char = copy.deepcopy(base.char).requires_grad_(True)
        self.append = copy.deepcopy(base.append).requires_grad_(True)
        tags = self.gate[-1]
        assert isinstance(tags, nn.Linear)
        rows = [0, 1, DELETE, DELETE, 3, 4]
        tags.weight.data, tags.bias.data = tags.weight.data[rows], tags.bias.data[rows]
        tags.bias.data[MOVE] += _UNLIKELY
        firsts = torch.tensor(
            [vocabulary.encode(phrase)[1] for phrase in phrases], dtype=torch.long
        )
        self.phrases = nn.Parameter(base.token.weight[firsts])
        self.phrase_bias = nn.Parameter(base.append.bias[firsts] + _UNLIKELY / 2)
        self.query, self.key = nn.Linear(width, _POINTER_WIDTH), nn.Linear(width, _POINTER_WIDTH)
        self.distance = nn.Parameter(-torch.arange(-FARTHEST, FARTHEST + 1).abs() / 4)

    def own_state(self) -> dict[str, Tensor]:
        return {k: v for k, v in self.state_dict().items() if not k.startswith("base.")}

    def forward(self, ids: Tensor, trunk: Tensor) -> Tensor:
        """The last states, from those of the tagger's lower layers."""
        return crown(self.base, ids, trunk)

    def characters(self, states: Tensor) -> Tensor:
        logits: Tensor = self.char(states, self.base.token.weight)
        return logits

    def appended(self, states: Tensor) -> Tensor:
        """Logits over the vocabulary and then the phrases."""
        hidden = self.append.norm(F.gelu(self.append.dense(states)))
        chars = F.linear(hidden, self.base.token.weight, self.append.bias)
        return torch.cat([chars, F.linear(hidden, self.phrases, self.phrase_bias)], 1)

    def destinations(self, moving: Tensor, states: Tensor, distances: Tensor) -> Tensor:
        """Logits of each of `moving` going after each of `states`, which is so many tokens on."""
        scores = self.query(moving) @ self.key(states).T * _POINTER_WIDTH**-0.5
        scores = scores + self.distance[distances.clamp(-FARTHEST, FARTHEST) + FARTHEST]
        logits: Tensor = scores.masked_fill(distances.abs() > FARTHEST, -1e4)
        return logits
