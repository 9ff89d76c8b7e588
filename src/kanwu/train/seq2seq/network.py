"""The one encoder-decoder, with the four ways to read a sentence's neighbours."""

from collections.abc import Callable
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from kanwu.train.seq2seq.copying import Copying
from kanwu.train.seq2seq.layers import DecoderLayer, Gate, Layer, Positions, Seen, Shape
from kanwu.train.tagger import Packing

PADDING = -1

Pack = Callable[[Tensor], Packing]


def packed(ids: Tensor) -> Packing:
    return Packing(ids - PADDING)


class Memory(NamedTuple):
    """What the decoder reads: the source's ids and states in rows, and pairs for each layer."""

    ids: Tensor
    states: Tensor
    source: list[Seen]
    context: list[Seen]


class Encoder(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.positions = Positions(shape, shape.encoder, causal=False)
        self.layers = nn.ModuleList(Layer(shape, shape.encoder) for _ in range(shape.encoder.depth))

    def forward(self, tokens: Tensor, packing: Packing, ids: Tensor) -> Tensor:
        states, bias = self.positions.enter(tokens, packing, ids, 0)
        for layer in self.layers:
            assert isinstance(layer, Layer)
            states = layer.feed(layer.attend(states, packing, bias)[0])
        return self.positions.leave(states)


class Seq2Seq(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.token = nn.Embedding(shape.size, shape.width)
        self.encoder = Encoder(shape)
        self.context = Encoder(shape) if shape.architecture.startswith("multi") else None
        self.gate = Gate(shape, shape.encoder) if shape.architecture == "multi-enc-enc" else None
        self.positions = Positions(shape, shape.decoder, causal=True)
        self.layers = nn.ModuleList(DecoderLayer(shape) for _ in range(shape.decoder.depth))
        self.head = shape.dense(shape.width, shape.size)
        self.copying = Copying(shape) if shape.copying else None

    @property
    def decoder(self) -> list[DecoderLayer]:
        return [layer for layer in self.layers if isinstance(layer, DecoderLayer)]

    def encode(
        self, source: Tensor, context: Tensor, offset: Tensor, learner: Tensor, pack: Pack = packed
    ) -> Memory:
        """Reads rows of `kanwu.correctors.seq2seq.inputs.Inputs`."""
        own, other = pack(source), pack(context)

        def read(encoder: Encoder, ids: Tensor, packing: Packing) -> Tensor:
            tokens = self.token(packing.flat(ids))
            if self.copying:
                tokens = tokens + self.copying.writer(packing.flat(learner[:, None].expand_as(ids)))
            states: Tensor = encoder(tokens, packing, ids)
            return states

        if self.shape.architecture == "single-enc":
            rows = torch.arange(source.size(0), device=source.device) * context.size(1) + offset
            places = own.flat(rows[:, None] + torch.arange(source.size(1), device=source.device))
            states = other.rows(read(self.encoder, context, other)).flatten(0, 1)[places]
        else:
            states = read(self.encoder, source, own)
        heard = []
        if self.context:
            around = read(self.context, context, other)
            gates = [self.gate] if self.gate else [each.gate for each in self.decoder if each.gate]
            heard = [Seen(gate.attention.pairs(around, other), other.mask) for gate in gates]
        if self.gate:
            states = self.gate(states, states, own, heard.pop())
        seen = [Seen(layer.cross.pairs(states, own), own.mask) for layer in self.decoder]
        return Memory(source, own.rows(states), seen, heard)

    def decode(
        self,
        memory: Memory,
        tokens: Tensor,
        places: Tensor,
        packing: Packing,
        cache: Tensor | None = None,
        among: Tensor | None = None,
    ) -> tuple[Tensor, list[Tensor]]:
        """The log-probabilities of what follows each token, flat, and each layer's new pairs.

        `cache` has each layer's pairs for the tokens before these. With `among`, sorted ids that
        include the source's, the probabilities are of those tokens alone.
        """
        done = 0 if cache is None else cache.size(3)
        states, bias = self.positions.enter(self.token(packing.flat(tokens)), packing, tokens, done)
        if self.copying:
            states = self.copying.enter(states, packing, places, memory.states)
        entries = []
        for i, layer in enumerate(self.decoder):
            states, pairs = layer.attend(states, packing, bias, None if cache is None else cache[i])
            context = memory.context[i] if memory.context else None
            states = layer.feed(layer.consult(states, packing, memory.source[i], context))
            entries.append(pairs)
        states = self.positions.leave(states)
        if not self.copying:
            return self._logits(states, among).log_softmax(1), entries
        logits = self._logits(self.copying.transform(states), among)
        source = memory.ids
        if among is not None:
            source = torch.where(source == PADDING, PADDING, torch.searchsorted(among, source))
        return self.copying.mix(states, packing, places, memory.states, source, logits), entries

    def _logits(self, states: Tensor, among: Tensor | None) -> Tensor:
        weights = [each if among is None else each[among] for each in self.head.parameters()]
        return F.linear(states, *weights).float()
