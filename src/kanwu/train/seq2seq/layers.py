"""The parts of an encoder-decoder, in BART's manner or in T5's.

States are flat, a row for each real token. Keys and values travel together as "pairs", whose axes
are the sentence, the heads of the keys and then those of the values, the token, and the width.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

import msgspec
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from kanwu.correctors.seq2seq.spec import Architecture
from kanwu.train.tagger import Packing

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": F.relu,
    "gelu": F.gelu,
    "gelu_new": partial(F.gelu, approximate="tanh"),
    "silu": F.silu,
}


class Side(msgspec.Struct, frozen=True):
    """The size of the encoder, or of the decoder."""

    depth: int
    heads: int
    head_width: int
    inner: int


class Shape(msgspec.Struct, frozen=True, kw_only=True):
    family: Literal["bart", "t5"]
    """BART has a vector for each position, biases, and a norm after each step. T5 has a bias of
    attention for each distance, and a norm before each step."""
    size: int
    width: int
    encoder: Side
    decoder: Side
    positions: int
    """How many there are; for T5, how many groups of distances."""
    distance: int = 0
    """From which on T5 tells no distances apart."""
    activation: str = "gelu"
    gated: bool = False
    epsilon: float = 1e-5
    copying: bool = False
    architecture: Architecture = "baseline"

    def dense(self, inputs: int, outputs: int) -> nn.Linear:
        return nn.Linear(inputs, outputs, bias=self.family == "bart")

    def norm(self) -> nn.Module:
        return (nn.LayerNorm if self.family == "bart" else nn.RMSNorm)(self.width, self.epsilon)


class Unpadded(Packing):
    """For rows that have no padding, as in an exported graph."""

    def __init__(self, ids: Tensor) -> None:
        self._shape = ids.shape
        self.mask = torch.zeros(())

    def flat(self, rows: Tensor) -> Tensor:
        return rows.flatten(0, 1)

    def rows(self, flat: Tensor) -> Tensor:
        return flat.reshape(*self._shape, flat.size(1))


class Seen(NamedTuple):
    """What an attention looks at, and what it adds to its scores."""

    pairs: Tensor
    bias: Tensor


def zeroed(layer: nn.Linear) -> nn.Linear:
    for weight in layer.parameters():
        nn.init.zeros_(weight)
    return layer


class Attention(nn.Module):
    def __init__(self, shape: Shape, side: Side) -> None:
        super().__init__()
        self.head_width = side.head_width
        self.scale = side.head_width**-0.5 if shape.family == "bart" else 1.0
        inner = side.heads * side.head_width
        self.query = shape.dense(shape.width, inner)
        self.pair = shape.dense(shape.width, 2 * inner)
        self.out = shape.dense(inner, shape.width)

    def pairs(self, states: Tensor, packing: Packing) -> Tensor:
        return self._by_head(self.pair(states), packing)

    def forward(self, states: Tensor, packing: Packing, seen: Seen) -> Tensor:
        key, value = seen.pairs.chunk(2, dim=1)
        scores = self._by_head(self.query(states) * self.scale, packing) @ key.mT + seen.bias
        attended = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
        result: Tensor = self.out(packing.flat(attended))
        return result

    def _by_head(self, flat: Tensor, packing: Packing) -> Tensor:
        heads = flat.size(1) // self.head_width
        return torch.unflatten(packing.rows(flat), 2, (heads, self.head_width)).transpose(1, 2)


class Gate(nn.Module):
    """λ = σ(W[current; context]), and the result is λ·context + (1 − λ)·current.

    The context's branch is the current one plus an attention whose output starts at zero. So a new
    gate changes nothing, and yet is half open to learn through.
    """

    def __init__(self, shape: Shape, side: Side) -> None:
        super().__init__()
        self.attention = Attention(shape, side)
        zeroed(self.attention.out)
        self.mix = zeroed(nn.Linear(2 * shape.width, shape.width))

    def forward(self, states: Tensor, current: Tensor, packing: Packing, seen: Seen) -> Tensor:
        attended: Tensor = self.attention(states, packing, seen)
        both = torch.cat([current, current + attended], 1)
        share: Tensor = self.mix(F.rms_norm(both, both.shape[1:], eps=1e-6)).sigmoid()
        return current + share * attended


class Residual(nn.Module):
    """Takes states into a step, and adds its result to them."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.early = shape.family == "t5"
        self.norm = shape.norm()
        self.dropout = nn.Dropout(0.0)

    def enter(self, states: Tensor) -> Tensor:
        return self.norm(states) if self.early else states

    def leave(self, states: Tensor, result: Tensor) -> Tensor:
        dropped: Tensor = self.dropout(result)
        states = states + dropped
        return states if self.early else self.norm(states)


class Layer(nn.Module):
    """An encoder's layer."""

    def __init__(self, shape: Shape, side: Side) -> None:
        super().__init__()
        self.own, self.own_step = Attention(shape, side), Residual(shape)
        self.activation = ACTIVATIONS[shape.activation]
        self.up = shape.dense(shape.width, side.inner)
        self.factor = shape.dense(shape.width, side.inner) if shape.gated else None
        self.down, self.feed_step = shape.dense(side.inner, shape.width), Residual(shape)

    def attend(
        self, states: Tensor, packing: Packing, bias: Tensor, past: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The new states, and their own pairs. `past` has those of the tokens before them."""
        entered = self.own_step.enter(states)
        pairs = self.own.pairs(entered, packing)
        seen = Seen(pairs if past is None else torch.cat([past, pairs], 2), bias)
        return self.own_step.leave(states, self.own(entered, packing, seen)), pairs

    def feed(self, states: Tensor) -> Tensor:
        entered = self.feed_step.enter(states)
        hidden = self.activation(self.up(entered))
        if self.factor:
            hidden = hidden * self.factor(entered)
        return self.feed_step.leave(states, self.down(hidden))


class DecoderLayer(Layer):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape, shape.decoder)
        self.cross, self.cross_step = Attention(shape, shape.decoder), Residual(shape)
        self.gate = Gate(shape, shape.decoder) if shape.architecture == "multi-enc-dec" else None

    def consult(
        self, states: Tensor, packing: Packing, source: Seen, context: Seen | None
    ) -> Tensor:
        entered = self.cross_step.enter(states)
        result = self.cross(entered, packing, source)
        if self.gate:
            result = self.gate(entered, result, packing, context)
        return self.cross_step.leave(states, result)


class Positions(nn.Module):
    """What a stack knows of order, and its one norm that is in no layer."""

    def __init__(self, shape: Shape, side: Side, *, causal: bool) -> None:
        super().__init__()
        self.relative = shape.family == "t5"
        self.causal = causal
        self.table = nn.Embedding(shape.positions, side.heads if self.relative else shape.width)
        self.norm = shape.norm()
        self.reach = shape.distance
        groups = [_group(shape, offset, causal) for offset in range(-self.reach, self.reach + 1)]
        self.groups = nn.Buffer(torch.tensor(groups), persistent=False)

    def enter(
        self, tokens: Tensor, packing: Packing, ids: Tensor, done: int
    ) -> tuple[Tensor, Tensor]:
        """The first states and the attention's bias, for `ids` that follow `done` tokens."""
        keys = torch.arange(done + ids.size(1), device=ids.device)
        queries = torch.arange(ids.size(1), device=ids.device) + done
        offsets = keys[None] - queries[:, None]
        bias = torch.where(offsets > 0, -1e9, 0.0) if self.causal else packing.mask
        if self.relative:
            groups = self.groups[offsets.clamp(-self.reach, self.reach) + self.reach]
            return tokens, bias + self.table(groups).permute(2, 0, 1)
        places = packing.flat(queries.clamp(max=self.table.num_embeddings - 1).expand_as(ids))
        return self.norm(tokens + self.table(places)), bias

    def leave(self, states: Tensor) -> Tensor:
        return self.norm(states) if self.relative else states


def _group(shape: Shape, offset: int, causal: bool) -> int:
    """T5's groups, in each direction: one for each near distance, then ever wider ones."""
    count = shape.positions if causal else shape.positions // 2
    near, distance = count // 2, abs(offset)
    if distance >= near:
        share = math.log2(distance / near) / math.log2(shape.distance / near)
        distance = min(near + int(share * (count - near)), count - 1)
    return distance + (count if offset > 0 and not causal else 0)
