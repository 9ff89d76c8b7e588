"""Adds a grammar stage to a model folder that has its tagger."""

from collections.abc import Mapping
from pathlib import Path

import torch
from torch import Tensor

from kanwu.correctors.grammar.spec import Seq2EditSpec
from kanwu.errors import KanwuError
from kanwu.text.tokens import Vocabulary
from kanwu.train import graphs
from kanwu.train.export import trace_upper
from kanwu.train.grammar.network import GrammarNetwork
from kanwu.train.grammar.views import Crown, Heads, Pointer
from kanwu.train.halves import trunk
from kanwu.train.intakes import any_ids, measure_intakes
from kanwu.train.recipe.starts import read_checkpoint
from kanwu.train.weights import Weights


def restored(tagger: str, spec: Seq2EditSpec, state: Mapping[str, Tensor]) -> GrammarNetwork:
    """The network whose own weights are `state`, on the tagger in that checkpoint."""
    base, tokens = read_checkpoint(tagger)
    try:
        rank = len(state["adapters.0.down.weight"])
        network = GrammarNetwork(base, Vocabulary(tokens), spec.phrases, rank)
        network.load_state_dict(network.state_dict() | dict(state))
    except (KeyError, RuntimeError) as error:
        raise KanwuError(f"the grammar stage does not go with {tagger}") from error
    return network


def export_editor(weights: Weights, folder: Path, spec: Seq2EditSpec) -> None:
    """Its graphs point into the tagger's file, so they are written again whenever that is."""
    tagger = folder / f"{spec.tagger}.safetensors"
    network = restored(str(tagger), spec, weights.state())
    width, name = network.base.token.embedding_dim, spec.editor
    traced = trace_upper(Crown(network), Heads(network), width, name)
    given = {
        "moving": torch.zeros(2, width),
        "states": torch.zeros(3, width),
        "distances": torch.zeros(2, 3, dtype=torch.long),
    }
    traced[f"{name}.pointer.onnx"] = graphs.trace(Pointer(network), given, ["destinations"])
    ids = any_ids(network.base.token.num_embeddings)
    intakes = measure_intakes(network, ids, trunk(network.base, ids, torch.arange(len(ids)) % 2))
    graphs.save(traced, weights, folder / f"{name}.safetensors", {"base.": tagger}, intakes)


def packed(network: GrammarNetwork, step: float) -> Weights:
    """Without the tagger. What is not int8 is rounded as bfloat16 is, so as to compress well."""
    tensors = Weights.of(network, step).tensors.items()
    return Weights(
        {
            name: tensor.bfloat16().float() if tensor.is_floating_point() else tensor
            for name, tensor in tensors
            if not name.startswith("base.")
        }
    )
