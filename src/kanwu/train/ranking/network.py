"""The cross-encoder, and the encoders that it can start from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import torch
from torch import Tensor, nn

from kanwu.correctors.manifest import VOCABULARY, read_vocabulary
from kanwu.correctors.ranking.cross_encoder import GRAPH, ROLES
from kanwu.errors import KanwuError
from kanwu.text.tokens import MAX_TOKENS
from kanwu.train import graphs
from kanwu.train.recipe.starts import CHECKPOINTS
from kanwu.train.tagger import Layer, Packing
from kanwu.train.weights import Weights


class CrossEncoder(nn.Module):
    """A BERT or ELECTRA encoder, with a logit for the pair at [CLS] and one for each token."""

    def __init__(self, state: dict[str, Tensor], heads: int) -> None:
        """From an encoder's tensors, under a tagger's names. Missing parts start afresh."""
        super().__init__()
        size, narrow = state["token.weight"].shape
        inner, width = state["layers.0.up.weight"].shape
        depth = sum(name.endswith(".qkv.weight") for name in state)
        self.heads = heads
        self.token = nn.Embedding(size, narrow)
        self.position = nn.Embedding(MAX_TOKENS, narrow)
        self.role = nn.Embedding(ROLES, narrow)
        self.norm = nn.LayerNorm(narrow, 1e-12)
        self.widen = nn.Identity() if narrow == width else nn.Linear(narrow, width)
        self.layers = nn.ModuleList(Layer(width, heads, inner) for _ in range(depth))
        self.sentence = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1))
        self.word = nn.Linear(width, 1)
        if "role.weight" not in state:
            # A changed token differs from a kept one from the start, by half a token's size.
            marks = torch.randn(2, narrow) * state["token.weight"].std() / 2
            sides = state["writer.weight"]
            state = state | {"role.weight": torch.cat([sides, sides + marks])}
        self.load_state_dict({key: state.get(key, own) for key, own in self.state_dict().items()})

    def forward(self, ids: Tensor, positions: Tensor, roles: Tensor) -> Tensor:
        """Both logits at each real token, flat. The token's logit does not train the encoder."""
        packing = Packing(ids)
        rows = self.token(ids) + self.position(positions) + self.role(roles)
        states = self.widen(self.norm(packing.flat(rows)))
        for layer in self.layers:
            states = layer(states, packing)
        return torch.cat([self.sentence(states), self.word(states.detach())], 1)


def read_encoder(source: str) -> tuple[CrossEncoder, Sequence[str]]:
    """From a tagger's or a ranker's checkpoint, or a BERT- or ELECTRA-type model."""
    if not source.endswith(CHECKPOINTS):
        return _from_hub(source)
    weights = Weights.read(Path(source))
    try:
        heads = weights.tensors.get("heads", len(weights.tensors["norm.bias"]) // 64)
        network = CrossEncoder(weights.state(), int(heads))
    except (KeyError, RuntimeError) as error:
        raise KanwuError(f"{source} holds neither a tagger nor a ranker") from error
    return network, read_vocabulary(Path(source).parent).tokens


def _from_hub(source: str) -> tuple[CrossEncoder, Sequence[str]]:
    import transformers  # it takes seconds

    from kanwu.train.bert import encoder_state, own_tokens, token_rows

    try:
        config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
        if config.model_type not in ("bert", "electra") or config.hidden_act != "gelu":
            raise ValueError(f"it is of type {config.model_type}, and not a plain BERT or ELECTRA")
        model: Any = transformers.AutoModel.from_pretrained(source, trust_remote_code=False)
        known = transformers.BertTokenizer.from_pretrained(source).get_vocab()
        tokens, its = own_tokens(known), model.state_dict()
        state = encoder_state(its, config.num_hidden_layers, token_rows(known, tokens))
        state["writer.weight"] = its["embeddings.token_type_embeddings.weight"][[0, -1]]
        state |= {key.replace("embeddings_project", "widen"): value for key, value in its.items()}
        return CrossEncoder(state, config.num_attention_heads), tokens
    except Exception as error:  # transformers passes on its loaders' many kinds of error
        raise KanwuError(f"cannot use the model {source}: {str(error).splitlines()[0]}") from error


class _Probabilities(graphs.View):
    def forward(self, ids: Tensor, positions: Tensor, roles: Tensor) -> Tensor:
        logits: Tensor = self.network(ids, positions, roles)
        return logits.sigmoid()


def export_network(checkpoint: Path, step: float, folder: Path) -> None:
    """Make `folder`, with the graph, its weights and its vocabulary."""
    network, tokens = read_encoder(str(checkpoint))
    inputs = {name: torch.ones(3, 5, dtype=torch.long) for name in ("ids", "positions", "roles")}
    weights = Weights(Weights.of(network, step).tensors | {"heads": torch.tensor(network.heads)})
    folder.mkdir()
    graph = graphs.trace(_Probabilities(network), inputs, ["beliefs"])
    graphs.save({GRAPH: graph}, weights, (folder / GRAPH).with_suffix(".safetensors"))
    (folder / VOCABULARY).write_bytes(msgspec.json.encode(tokens))
