"""What an encoder-decoder starts from: a checkpoint, a tagger's encoder, or a pretrained model."""

from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import torch
from torch import nn

from kanwu.correctors.manifest import VOCABULARY
from kanwu.correctors.seq2seq.pieces import TOKENIZER
from kanwu.correctors.seq2seq.spec import Architecture, Frame, Seq2SeqSpec
from kanwu.errors import KanwuError
from kanwu.text.tokens import CLS, MAX_TOKENS, SEP
from kanwu.train.recipe.starts import CHECKPOINTS, read_checkpoint
from kanwu.train.seq2seq.layers import Shape, Side, zeroed
from kanwu.train.seq2seq.network import Seq2Seq
from kanwu.train.tagger import Tagger
from kanwu.train.weights import Weights

CARD = "seq2seq.json"
"""Lies beside the weights, and says what they are."""

Language = Literal["zh", "en"]
_TOKEN_FILES = {"characters": VOCABULARY, "subwords": TOKENIZER}
_FROM_TAGGER = {
    "own.out": "out",
    "own_step.norm": "norm1",
    "up": "up",
    "down": "down",
    "feed_step.norm": "norm2",
}


class _Card(msgspec.Struct):
    shape: Shape
    spec: Seq2SeqSpec
    language: Language


class Model(NamedTuple):
    network: Seq2Seq
    spec: Seq2SeqSpec
    language: Language
    tokens: bytes
    """The file of its vocabulary or its tokeniser."""

    def describe(self, folder: Path) -> None:
        """Write all but the weights."""
        card = _Card(self.network.shape, self.spec, self.language)
        (folder / CARD).write_bytes(msgspec.json.encode(card))
        (folder / _TOKEN_FILES[self.spec.tokens]).write_bytes(self.tokens)


def is_seq2seq(source: str) -> bool:
    """Whether a checkpoint, a folder or a hub name holds an encoder-decoder."""
    if source.endswith(CHECKPOINTS):
        return Path(source).with_name(CARD).exists()
    from kanwu.train.seq2seq.pretrained import has_decoder

    return has_decoder(source)


def read_model(source: str, *, decoder_layers: int = 2, prompt: str = "") -> Model:
    """`decoder_layers` is for a tagger, which has no decoder, and `prompt` for BART and T5."""
    path = Path(source)
    if not source.endswith(CHECKPOINTS):
        from kanwu.train.seq2seq.pretrained import read_pretrained  # transformers is slow to import

        network, frame, tokenizer, chinese = read_pretrained(source, prompt)
        spec = Seq2SeqSpec(frame=frame, tokens="subwords")
        return Model(network, spec, "zh" if chinese else "en", tokenizer.encode())
    if not is_seq2seq(source):
        tagger, tokens = read_checkpoint(source)
        frame = Frame(opening=(CLS,), start=(CLS,), end=SEP, positions=MAX_TOKENS)
        spec = Seq2SeqSpec(frame=frame, tokens="characters")
        return Model(_on_tagger(tagger, decoder_layers), spec, "zh", msgspec.json.encode(tokens))
    try:
        card = msgspec.json.decode(path.with_name(CARD).read_bytes(), type=_Card)
        network = Seq2Seq(card.shape)
        network.load_state_dict(Weights.read(path).state())
    except (msgspec.DecodeError, RuntimeError) as error:
        raise KanwuError(f"{path} does not go with the {CARD} beside it") from error
    file = path.with_name(_TOKEN_FILES[card.spec.tokens])
    return Model(network.eval(), card.spec, card.language, file.read_bytes())


def rebuilt(old: Seq2Seq, architecture: Architecture) -> Seq2Seq:
    """`old` with another way to read the context. New parts start as copies of their likes."""
    if architecture == old.shape.architecture:
        return old
    new = Seq2Seq(msgspec.structs.replace(old.shape, architecture=architecture))
    if new.context:
        new.context.load_state_dict(old.encoder.state_dict())
    for layer, like in zip(new.decoder, old.decoder, strict=True):
        if layer.gate:
            layer.gate.attention.load_state_dict(like.cross.state_dict())
            zeroed(layer.gate.attention.out)
    new.load_state_dict(old.state_dict(), strict=False)
    return new.eval()


def _on_tagger(tagger: Tagger, depth: int) -> Seq2Seq:
    """The decoder's layers start by adding nothing, so at first it writes as the tagger would."""
    size, width = tagger.token.weight.shape
    its = tagger.state_dict()
    sizes = tagger.heads, width // tagger.heads, len(its["layers.0.up.bias"])
    shape = Shape(
        family="bart",
        size=size,
        width=width,
        encoder=Side(len(tagger.layers), *sizes),
        decoder=Side(depth, *sizes),
        positions=MAX_TOKENS,
        epsilon=tagger.norm.eps,
        copying=True,
    )
    network = Seq2Seq(shape)
    parts: dict[str, nn.Module] = {
        "token": tagger.token,
        "copying.writer": tagger.writer,
        "copying.transform.0": tagger.char.dense,
        "copying.transform.2": tagger.char.norm,
    }
    for stack in ("encoder.", ""):
        parts |= {f"{stack}positions.table": tagger.position, f"{stack}positions.norm": tagger.norm}
    state = {"head.weight": its["token.weight"], "head.bias": its["char.bias"]}
    for i, layer in enumerate(tagger.layers):
        own = f"encoder.layers.{i}"
        parts |= {f"{own}.{ours}": getattr(layer, name) for ours, name in _FROM_TAGGER.items()}
        for kind in ("weight", "bias"):
            query, pair = torch.split(its[f"layers.{i}.qkv.{kind}"], [width, 2 * width])
            state |= {f"{own}.own.query.{kind}": query, f"{own}.own.pair.{kind}": pair}
    for name, part in parts.items():
        state |= part.state_dict(prefix=f"{name}.")
    for new in network.decoder:
        for last in (new.own.out, new.cross.out, new.down):
            zeroed(last)
    network.load_state_dict(network.state_dict() | state)
    return network.eval()
