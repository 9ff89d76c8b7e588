"""The global attention decoder (Guo and others, 2021): candidates attend to each other."""

import copy
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from kanwu.train import graphs
from kanwu.train.tagger import Tagger
from kanwu.train.weights import Weights

_HIDDEN = -1e9


class GlobalAttention(nn.Module):
    """Picks the character at each suspect position of a frozen tagger's states.

    What it learns is added to the tagger's state, and its classifier is a copy of the tagger's,
    so that untrained it gives just what the tagger does.
    """

    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        width = tagger.token.embedding_dim
        self.heads = tagger.heads
        self.token = copy.deepcopy(tagger.token).requires_grad_(False)
        self.char = copy.deepcopy(tagger.char).requires_grad_(True)
        self.dense = nn.Linear(width, width)
        self.norm = nn.LayerNorm(width)
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.out = nn.Linear(width, width)
        self.up = nn.Linear(width, 2 * width)
        self.down = nn.Linear(2 * width, width)
        for weight in (*self.out.parameters(), *self.down.parameters()):
            nn.init.zeros_(weight)
        # A state is many times longer than a token's vector, and would drown the candidate's.
        nn.init.normal_(self.dense.weight, std=self.token.weight.std().item() / width**0.5)
        nn.init.zeros_(self.dense.bias)

    def forward(
        self, states: Tensor, ids: Tensor, sentences: Tensor, suspects: Tensor, candidates: Tensor
    ) -> Tensor:
        """Logits for each of `suspects`, which are places in a flat run of tokens.

        Each token has a state, an id and its sentence's number; each suspect, k `candidates`.
        """
        own = states.index_select(0, suspects)
        own = own + self.out(self.attend(states, ids, sentences, suspects, candidates))
        logits: Tensor = self.char(own + self.down(F.gelu(self.up(own))), self.token.weight)
        return logits

    def attend(
        self, states: Tensor, ids: Tensor, sentences: Tensor, suspects: Tensor, candidates: Tensor
    ) -> Tensor:
        """Each suspect's weighted sum of its candidates' attention outputs."""
        count, k = candidates.shape
        places = torch.arange(ids.size(0), device=ids.device)
        owners = suspects[:, None].expand(count, k).flatten()
        # The keys are the suspects' candidates, then the written tokens.
        key_places = torch.cat([owners, places])
        words = self.token(torch.cat([candidates.flatten(), ids]))
        inputs = self.norm(self.dense(states).index_select(0, key_places) + words)

        keys = torch.arange(key_places.size(0), device=ids.device)
        key_sentences = sentences.index_select(0, key_places)
        together = key_sentences[: count * k, None] == key_sentences
        elsewhere = owners[:, None] != key_places
        itself = keys[: count * k, None] == keys
        # A suspect's written character is seen only as one of its candidates.
        present = (keys < count * k) | ~(key_places[:, None] == suspects).any(1)
        seen = together & present & (elsewhere | itself)

        query = self._by_head(self.query(inputs[: count * k]))
        key, value = map(self._by_head, self.key_value(inputs).chunk(2, 1))
        scores = (query @ key.mT).float() * query.size(2) ** -0.5 + torch.where(seen, 0.0, _HIDDEN)
        # Weighting each candidate's output by its share of the unnormalised scores comes to one
        # softmax over all that a position's candidates see.
        weights = scores.view(self.heads, count, -1).softmax(2).view(self.heads, count, k, -1)
        return torch.matmul(weights.sum(2), value).transpose(0, 1).flatten(1)

    def _by_head(self, vectors: Tensor) -> Tensor:
        return torch.unflatten(vectors, 1, (self.heads, -1)).transpose(0, 1)


class _Sentence(graphs.View):
    network: GlobalAttention

    def forward(self, states: Tensor, ids: Tensor, suspects: Tensor, candidates: Tensor) -> Tensor:
        logits: Tensor = self.network(states, ids, torch.zeros_like(ids), suspects, candidates)
        return logits.softmax(1)


def export_decoder(decoder: GlobalAttention, step: float, folder: Path, name: str) -> None:
    """Write `name.safetensors` and `name.onnx`, which reads one sentence at a time."""
    inputs = {
        "states": torch.zeros(7, decoder.token.embedding_dim),
        "ids": torch.ones(7, dtype=torch.long),
        "suspects": torch.tensor([1, 4]),
        "candidates": torch.ones(2, 3, dtype=torch.long),
    }
    graph = graphs.trace(_Sentence(decoder), inputs, ["chars"])
    graphs.save({f"{name}.onnx": graph}, Weights.of(decoder, step), folder / f"{name}.safetensors")
