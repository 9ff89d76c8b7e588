"""A tagger's encoder in two halves. The grammar stage goes on from the lower one's states."""

import copy

from torch import Tensor, nn

from kanwu.train.tagger import Packing, Tagger


def upper_layers(tagger: Tagger) -> nn.ModuleList:
    return tagger.layers[len(tagger.layers) // 2 :]


def trunk(tagger: Tagger, ids: Tensor, learner: Tensor) -> Tensor:
    lower = copy.copy(tagger)
    lower._modules = tagger._modules | {"layers": tagger.layers[: len(tagger.layers) // 2]}
    return lower.forward(ids, learner)


def crown(tagger: Tagger, ids: Tensor, states: Tensor) -> Tensor:
    packing = Packing(ids)
    for layer in upper_layers(tagger):
        states = layer(states, packing)
    return states
