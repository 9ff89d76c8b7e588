"""The tagger that an English stage starts from: a pretrained encoder, or an earlier stage's."""

from pathlib import Path

import msgspec
import torch
from torch import Tensor

from kanwu.correctors.english.tables import Tables, read_tables
from kanwu.errors import KanwuError
from kanwu.text.tokens import SPECIALS
from kanwu.train.english.network import EnglishTagger
from kanwu.train.weights import Weights

_SHAPE = "shape"
_FREQUENT = 9000
"""So many of the encoder's first pieces are kept, words or not. Later names are cut into parts."""


def from_encoder(
    source: str, tables: Tables, depth: int, frozen: int, int8_step: float
) -> tuple[EnglishTagger, Tables]:
    """The lowest layers of an uncased BERT-type model, and `tables` with its word pieces."""
    from kanwu.train.bert import read_bert, read_pieces  # transformers takes seconds to import

    pieces = [*SPECIALS] + [
        piece
        for number, piece in enumerate(read_pieces(source))
        if not piece.startswith("[") or len(piece) == 1
        if piece.isascii() or piece in "—–£€°"
        if number < _FREQUENT or piece.startswith("##") or piece in tables.lexicon.common
    ]
    bert = read_bert(source, pieces)[0]
    if depth > len(bert.layers):
        raise KanwuError(f"{source} has only {len(bert.layers)} layers")
    own = bert.state_dict()
    width, inner = own["layers.0.down.weight"].shape
    sizes = len(tables.actions), len(tables.insertions)
    tagger = EnglishTagger(len(pieces), width, depth, bert.heads, inner, frozen, sizes)
    own["pieces.weight"] = own["token.weight"]
    own["position.weight"] = own["position.weight"] + own.pop("writer.weight")[0]
    tagger.load_state_dict(own, strict=False)
    # Rounded now, so that the layers that train learn to live with the frozen ones as they ship.
    rounded = Weights.of(tagger, int8_step).state()
    fixed = (name for name, weight in tagger.named_parameters() if not weight.requires_grad)
    tagger.load_state_dict({name: rounded[name] for name in fixed}, strict=False)
    return tagger, msgspec.structs.replace(tables, pieces=pieces)


def state_of(tagger: EnglishTagger) -> dict[str, Tensor]:
    return tagger.state_dict() | {_SHAPE: torch.tensor(tagger.shape)}


def from_stage(weights: Path) -> tuple[EnglishTagger, Tables]:
    tables, stored = read_tables(weights.parent), Weights.read(weights)
    try:
        sizes = len(tables.actions), len(tables.insertions)
        size, width, depth, heads, inner, frozen = stored.tensors.pop(_SHAPE).tolist()
        tagger = EnglishTagger(size, width, depth, heads, inner, frozen, sizes)
        tagger.load_state_dict(stored.state())
    except (KeyError, RuntimeError) as error:
        raise KanwuError(f"{weights} does not hold an English tagger") from error
    return tagger, tables
