"""From an encoder-decoder to a model folder."""

from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from kanwu.correctors.seq2seq.network import DECODER, ENCODER
from kanwu.train import graphs
from kanwu.train.export import new_folder, write_manifest
from kanwu.train.seq2seq.layers import Seen, Unpadded
from kanwu.train.seq2seq.network import Memory, Seq2Seq
from kanwu.train.seq2seq.starts import Language, Model, read_model
from kanwu.train.weights import Weights

_MEMORY = "states", "pairs", "context_pairs"
_VARYING = {"places": [0, 1], "cache": [0, 1], "states": [0], "pairs": [2], "context_pairs": [2]}


class Encoder(graphs.View):
    """Reads one sentence, and makes the keys and values of every layer of the decoder."""

    network: Seq2Seq

    def forward(
        self, source: Tensor, context: Tensor, offset: Tensor, learner: Tensor
    ) -> list[Tensor]:
        memory = self.network.encode(
            source[None], context[None], offset[None], learner[None], Unpadded
        )
        stacks = (each for each in (memory.source, memory.context) if each)
        return [memory.states[0], *(torch.cat([seen.pairs for seen in each]) for each in stacks)]


class Decoder(graphs.View):
    """One `kanwu.correctors.seq2seq.network.Step`. The hypotheses share the encoder's results."""

    network: Seq2Seq

    def __init__(self, network: Seq2Seq, opening: int) -> None:
        super().__init__(network)
        self.shift = nn.Buffer(torch.tensor([opening, 0]))

    def forward(
        self,
        tokens: Tensor,
        places: Tensor,
        cache: Tensor,
        source: Tensor,
        states: Tensor,
        pairs: Tensor,
        context_pairs: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        packing = Unpadded(tokens)
        layers = range(len(self.network.layers))
        seen, heard = (
            [] if each is None else [Seen(each[i : i + 1], packing.mask) for i in layers]
            for each in (pairs, context_pairs)
        )
        memory = Memory(source[None], states[None], seen, heard)
        past = cache.permute(2, 0, 3, 1, 4)
        scores, entries = self.network.decode(memory, tokens, places + self.shift, packing, past)
        return packing.rows(scores), torch.stack(entries).permute(1, 3, 0, 2, 4)


def export_model(model: Model, folder: Path, int8_step: float = 0.0) -> None:
    network = model.network.eval()
    if network.shape.family == "t5":
        # A few weights of the last norm are 50 times the rest, and would set the head's int8 step.
        (gains,) = network.positions.norm.parameters()
        network.head.weight.data *= gains.data
        nn.init.ones_(gains)
    zeros = partial(torch.zeros, dtype=torch.long)
    read = {"source": zeros(5), "context": zeros(9), "offset": zeros(()), "learner": zeros(())}
    with torch.no_grad():
        memory = dict(zip(_MEMORY, Encoder(network)(**read), strict=False))
    layers, heads, _, width = memory["pairs"].shape
    step = {
        "tokens": zeros(3, 4),
        "places": zeros(3, 4, 2),
        "cache": torch.zeros(3, 7, layers, heads, width),
        "source": read["source"],
    }
    decoder = Decoder(network, len(model.spec.frame.opening))
    traced = {
        ENCODER: graphs.trace(Encoder(network), read, list(memory)),
        DECODER: graphs.trace(decoder, step | memory, ["scores", "entries"], _VARYING),
    }
    graphs.save(traced, Weights.of(network, int8_step), folder / "seq2seq.safetensors")
    model.describe(folder)
    write_manifest(folder, model.spec, language=model.language)


def export_seq2seq(
    source: str, folder: Path, *, language: Language | None = None, prompt: str = ""
) -> None:
    """Make a model folder from a stage's checkpoint, or from a corrector of BART's or T5's type."""
    with new_folder(folder) as draft:
        model = read_model(source, prompt=prompt)
        export_model(model._replace(language=language or model.language), draft)
