"""The graphs that Seq2Edit's network is exported as."""

import torch
from torch import Tensor

from kanwu.train.grammar.network import MOVE, OPERATIONS, GrammarNetwork
from kanwu.train.graphs import View
from kanwu.train.tagger import REPLACE


class Crown(View):
    """The upper layers and the gate."""

    network: GrammarNetwork

    def forward(self, ids: Tensor, trunk: Tensor) -> tuple[Tensor, Tensor]:
        states = self.network(ids, trunk)
        gate = self.network.gate(states)
        tags, append = gate[:, :OPERATIONS].softmax(1), gate[:, OPERATIONS:].softmax(1)
        return states, torch.cat([tags[:, REPLACE:MOVE], append[:, 1:], tags[:, MOVE:]], 1)


class Heads(View):
    network: GrammarNetwork

    def forward(self, replaced: Tensor, appended: Tensor) -> tuple[Tensor, Tensor]:
        network = self.network
        return network.characters(replaced).softmax(1), network.appended(appended).softmax(1)


class Pointer(View):
    network: GrammarNetwork

    def forward(self, moving: Tensor, states: Tensor, distances: Tensor) -> Tensor:
        return self.network.destinations(moving, states, distances).softmax(1)
