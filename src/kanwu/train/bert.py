"""Reads a BERT-type model (BERT, MacBERT, RoBERTa-wwm, StructBERT, PERT) as a tagger."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
import transformers
from torch import Tensor

from kanwu.errors import KanwuError
from kanwu.text.tokens import MAX_TOKENS, SPECIALS, tokenise
from kanwu.train.tagger import Tagger

State = dict[str, Tensor]

_STAND_INS = {
    "[LATIN]": "web",
    "[NUMBER]": "10",
    "“": "「",
    "”": "」",
    "‘": "『",
    "’": "』",
    "—": "－",
    "…": "⋯",
}
"""Tokens that Chinese BERT lacks, and the ones that it has whose vectors they start from."""

_LAYER_PARTS = {
    "out": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "norm2": "output.LayerNorm",
}


def read_bert(
    source: str, tokens: Sequence[str] | None = None, *, need_head: bool = False
) -> tuple[Tagger, list[str]]:
    """The model in a folder or on the hub, and its vocabulary. The gate is untrained.

    `tokens` is the vocabulary wanted, new characters and all; by default, the model's own
    characters. With `need_head`, a model without a masked-language-model head is an error.
    """
    bert, known = _load(source, need_head)
    tokens = own_tokens(known) if tokens is None else tokens
    rows = token_rows(known, tokens)
    config = bert.config
    tagger = Tagger(
        len(tokens),
        config.hidden_size,
        config.num_hidden_layers,
        config.num_attention_heads,
        config.intermediate_size,
    )
    state = tagger.state_dict() | _head_state(bert.cls.predictions.state_dict(), rows)
    state |= encoder_state(bert.bert.state_dict(), config.num_hidden_layers, rows)
    # The gate starts by keeping nearly everything, as it will end.
    state["gate.2.bias"] = torch.tensor([4.0, 0, 0, 4, 0])
    tagger.load_state_dict(state)
    return tagger.eval(), list(tokens)


def own_tokens(known: Mapping[str, int]) -> list[str]:
    """The single characters of a model's vocabulary, and those that a tagger needs."""
    own = (token for token in known if len(token) == 1 and tokenise(token).reading == token)
    return list(dict.fromkeys([*SPECIALS, *sorted(own, key=known.__getitem__), *_STAND_INS]))


def token_rows(known: Mapping[str, int], tokens: Sequence[str]) -> list[int]:
    """The row of the model's token table that each token starts from."""
    return [known.get(t, known.get(_STAND_INS.get(t, t), known["[UNK]"])) for t in tokens]


def read_pieces(source: str) -> list[str]:
    """The model's own vocabulary, in its order."""
    known = _load(source, need_head=False)[1]
    return sorted(known, key=known.__getitem__)


def _load(source: str, need_head: bool) -> tuple[Any, dict[str, int]]:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
        if config.model_type != "bert" or config.hidden_act != "gelu":
            raise ValueError(f"it is of type {config.model_type}, and not a plain BERT")
        if config.max_position_embeddings < MAX_TOKENS:
            raise ValueError(f"it reads fewer than {MAX_TOKENS} tokens")
        loaded: Any = transformers.BertForMaskedLM.from_pretrained(source, output_loading_info=True)
        bert, report = loaded
        known = transformers.BertTokenizer.from_pretrained(source).get_vocab()
        if len(known) <= len(SPECIALS):
            raise ValueError("it has no vocabulary")
        if any(need_head or key.startswith("bert.") for key in report["missing_keys"]):
            raise ValueError(f"it lacks {min(report['missing_keys'])}")
        if need_head and not torch.equal(
            bert.get_output_embeddings().weight, bert.get_input_embeddings().weight
        ):
            raise ValueError("its output layer is not tied to its token table")
    except Exception as error:  # transformers passes on its loaders' many kinds of error
        raise KanwuError(f"cannot use the model {source}: {str(error).splitlines()[0]}") from error
    return bert, known


def encoder_state(encoder: State, depth: int, rows: list[int]) -> State:
    """The tensors of a BERT or ELECTRA encoder, under a tagger's names."""
    parts = {"norm": ["embeddings.LayerNorm"]}
    for i in range(depth):
        layer = f"encoder.layer.{i}"
        parts |= {f"layers.{i}.{ours}": [f"{layer}.{its}"] for ours, its in _LAYER_PARTS.items()}
        parts[f"layers.{i}.qkv"] = [
            f"{layer}.attention.self.{p}" for p in ("query", "key", "value")
        ]
    return _renamed(encoder, parts) | {
        "token.weight": encoder["embeddings.word_embeddings.weight"][rows],
        "position.weight": encoder["embeddings.position_embeddings.weight"][:MAX_TOKENS],
        "writer.weight": encoder["embeddings.token_type_embeddings.weight"][[0, 0]],
    }


def _head_state(head: State, rows: list[int]) -> State:
    """Both character heads start as the masked-language-model head."""
    own = _renamed(head, {"dense": ["transform.dense"], "norm": ["transform.LayerNorm"]})
    own["bias"] = head["decoder.bias"][rows]
    return {f"{name}.{key}": tensor for name in ("char", "append") for key, tensor in own.items()}


def _renamed(state: State, parts: Mapping[str, Sequence[str]]) -> State:
    """Each of our modules, from one of the model's or from several joined."""
    return {
        f"{ours}.{kind}": torch.cat([state[f"{name}.{kind}"] for name in its])
        for ours, its in parts.items()
        for kind in ("weight", "bias")
    }
