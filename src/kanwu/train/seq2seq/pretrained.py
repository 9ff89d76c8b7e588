"""Reads a BART, T5 or mT5 model, from a folder or the hub."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from torch import Tensor

from kanwu.correctors.seq2seq.spec import Frame
from kanwu.errors import KanwuError
from kanwu.train.seq2seq.layers import ACTIVATIONS, Shape, Side
from kanwu.train.seq2seq.network import Seq2Seq

_T5_POSITIONS = 512
_STACKS = {"encoder": "encoder.", "decoder": ""}

Names = dict[str, list[str]]
"""For each of our modules, those of theirs whose weights it has, one after another."""


def has_decoder(source: str) -> bool:
    with _reading(source):
        return bool(_config(source).is_encoder_decoder)


def read_pretrained(source: str, prompt: str) -> tuple[Seq2Seq, Frame, str, bool]:
    """The network, its frame, its tokeniser as JSON, and whether that has Chinese characters."""
    with _reading(source):
        config = _config(source)
        if config.model_type not in ("bart", "t5", "mt5"):
            raise ValueError(f"it is of type {config.model_type}, and not BART, T5 or mT5")
        loaded: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            source, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
        )
        model, report = loaded
        if report["missing_keys"]:
            raise ValueError(f"it lacks {min(report['missing_keys'])}")
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        if not len(tokenizer.all_special_ids) + 1 < len(tokenizer) <= config.vocab_size:
            raise ValueError("it has no tokeniser that fits it")
        shape, state = _bart(model) if config.model_type == "bart" else _t5(model)
        if shape.activation not in ACTIVATIONS:
            raise ValueError(f"its activation, {shape.activation}, is not a usual one")
        frame = _frame(model, tokenizer, prompt)
        pieces = tokenizer.backend_tokenizer.to_str()
    network = Seq2Seq(shape)
    network.load_state_dict(state)
    return network.eval(), frame, pieces, "的" in tokenizer.get_vocab()


@contextmanager
def _reading(source: str) -> Iterator[None]:
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    except Exception as error:  # transformers passes on its loaders' many kinds of error
        raise KanwuError(f"cannot use the model {source}: {str(error).splitlines()[0]}") from error


def _config(source: str) -> Any:
    return transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)


def _frame(model: Any, tokenizer: Any, prompt: str) -> Frame:
    """The decoder learnt to write what the tokeniser puts before a text, so it is given that."""
    *begin, end = tokenizer("").input_ids
    opening = (*begin, *tokenizer(prompt.strip(), add_special_tokens=False).input_ids)
    positions = getattr(model.config, "max_position_embeddings", _T5_POSITIONS)
    if len(opening) > positions // 2:
        raise ValueError("the prompt leaves too little room for a sentence")
    start = (model.generation_config.decoder_start_token_id, *begin)
    if None in start:
        raise ValueError("it has no decoder_start_token_id")
    return Frame(opening=opening, start=start, end=end, positions=positions)


def _bart(model: Any) -> tuple[Shape, dict[str, Tensor]]:
    config, its = model.config, model.state_dict()
    names: Names = {"head": ["lm_head"]}
    sides = []
    state = {
        "token.weight": model.model.encoder.embed_tokens(torch.arange(config.vocab_size)).detach(),
        "head.bias": its["final_logits_bias"][0],
    }
    for stack, ours in _STACKS.items():
        depth, heads, inner = (
            getattr(config, f"{stack}_{key}") for key in ("layers", "attention_heads", "ffn_dim")
        )
        sides.append(Side(depth, heads, config.d_model // heads, inner))
        # BART leaves the first two rows unused.
        state[f"{ours}positions.table.weight"] = its[f"model.{stack}.embed_positions.weight"][2:]
        names[f"{ours}positions.norm"] = [f"model.{stack}.layernorm_embedding"]
        parts = {"up": ["fc1"], "down": ["fc2"], "feed_step.norm": ["final_layer_norm"]}
        for own, name in {"own": "self_attn", "cross": "encoder_attn"}.items():
            q, k, v, out = (f"{name}.{part}_proj" for part in ("q", "k", "v", "out"))
            parts |= _attention(own, q, k, v, out, f"{name}_layer_norm")
        names |= _layers(ours, f"model.{stack}.layers", depth, parts)
    shape = Shape(
        family="bart",
        size=config.vocab_size,
        width=config.d_model,
        encoder=sides[0],
        decoder=sides[1],
        positions=config.max_position_embeddings,
        activation=config.activation_function,
    )
    return shape, state | _renamed(its, names)


def _t5(model: Any) -> tuple[Shape, dict[str, Tensor]]:
    config = model.config
    names: Names = {"token": ["encoder.embed_tokens"], "head": ["lm_head"]}
    depths = config.num_layers, config.num_decoder_layers
    for (stack, ours), depth in zip(_STACKS.items(), depths, strict=True):
        first = f"{stack}.block.0.layer.0.SelfAttention"
        names[f"{ours}positions.table"] = [f"{first}.relative_attention_bias"]
        names[f"{ours}positions.norm"] = [f"{stack}.final_layer_norm"]
        feed = "layer.1" if stack == "encoder" else "layer.2"
        parts = {
            "up": [f"{feed}.DenseReluDense.{'wi_0' if config.is_gated_act else 'wi'}"],
            "factor": [f"{feed}.DenseReluDense.wi_1"],
            "down": [f"{feed}.DenseReluDense.wo"],
            "feed_step.norm": [f"{feed}.layer_norm"],
        }
        attentions = {"own": "SelfAttention"} | ({} if ours else {"cross": "EncDecAttention"})
        for at, (own, name) in enumerate(attentions.items()):
            q, k, v, out = (f"layer.{at}.{name}.{part}" for part in "qkvo")
            parts |= _attention(own, q, k, v, out, f"layer.{at}.layer_norm")
        names |= _layers(ours, f"{stack}.block", depth, parts)
    encoder, decoder = (Side(depth, config.num_heads, config.d_kv, config.d_ff) for depth in depths)
    shape = Shape(
        family="t5",
        size=config.vocab_size,
        width=config.d_model,
        encoder=encoder,
        decoder=decoder,
        positions=config.relative_attention_num_buckets,
        distance=config.relative_attention_max_distance,
        activation=config.dense_act_fn,
        gated=config.is_gated_act,
        epsilon=config.layer_norm_epsilon,
    )
    state = _renamed(model.state_dict(), names)
    if getattr(config, "scale_decoder_outputs", False):
        state["head.weight"] *= config.d_model**-0.5
    return shape, state


def _attention(own: str, query: str, key: str, value: str, out: str, norm: str) -> Names:
    return {
        f"{own}.query": [query],
        f"{own}.pair": [key, value],
        f"{own}.out": [out],
        f"{own}_step.norm": [norm],
    }


def _layers(ours: str, theirs: str, depth: int, parts: Names) -> Names:
    return {
        f"{ours}layers.{i}.{own}": [f"{theirs}.{i}.{name}" for name in names]
        for i in range(depth)
        for own, names in parts.items()
    }


def _renamed(its: dict[str, Tensor], names: Names) -> dict[str, Tensor]:
    """Leaves out what the model does not have."""
    return {
        f"{own}.{kind}": torch.cat([its[f"{name}.{kind}"] for name in theirs])
        for own, theirs in names.items()
        for kind in ("weight", "bias")
        if f"{theirs[0]}.{kind}" in its
    }
