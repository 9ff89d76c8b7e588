"""Between text and token ids: Kanwu's characters, or a pretrained model's subwords."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, Protocol

from kanwu.correctors.manifest import read_vocabulary
from kanwu.correctors.seq2seq.spec import Seq2SeqSpec
from kanwu.errors import KanwuError, require_extra
from kanwu.text.chars import encodable
from kanwu.text.tokens import SYMBOL_MARK, UNK, Vocabulary

TOKENIZER = "tokenizer.json"


class Pieces(NamedTuple):
    """Token `i` stands for `text[edges[i] : edges[i + 1]]`, with any space before it."""

    ids: list[int]
    edges: Sequence[int]
    unknown: list[int]
    """The positions of the tokens that the network cannot read."""


class Codec(Protocol):
    def encode(self, text: str) -> Pieces: ...

    def decode(self, ids: Sequence[int], after: Sequence[int]) -> str:
        """The text that `ids` add to that of `after`. A special token reads as `SYMBOL_MARK`."""


class Characters:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._chars = {number: char for char, number in vocabulary.index.items() if len(char) == 1}

    def encode(self, text: str) -> Pieces:
        ids = self._vocabulary.encode(text)[1:-1]
        return Pieces(ids, range(len(text) + 1), [i for i, each in enumerate(ids) if each == UNK])

    def decode(self, ids: Sequence[int], after: Sequence[int]) -> str:
        return "".join(self._chars.get(each, SYMBOL_MARK) for each in ids)


class Subwords:
    def __init__(self, path: Path) -> None:
        require_extra("subwords", "a model with subword tokens", ["tokenizers"])
        from tokenizers import Tokenizer

        try:
            self._tokenizer = Tokenizer.from_file(str(path))
        except Exception as error:  # tokenizers raises no narrower kind
            raise KanwuError(f"{path}: {error}") from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "</s>" in a user's text is only text
        added = self._tokenizer.get_added_tokens_decoder()
        self._special = {number for number, token in added.items() if token.special}

    def encode(self, text: str) -> Pieces:
        encoding = self._tokenizer.encode(encodable(text), add_special_tokens=False)
        ids, spans = encoding.ids, encoding.offsets
        # Tokens that share a character leave it to the last of them.
        starts = [*(start for start, _ in spans[1:]), len(text)]
        ends = (min(end, start) for (_, end), start in zip(spans, starts, strict=False))
        unknown = [i for i, each in enumerate(ids) if each in self._special]
        return Pieces(ids, list(accumulate(ends, max, initial=0)), unknown)

    def decode(self, ids: Sequence[int], after: Sequence[int]) -> str:
        if any(each in self._special or self._tokenizer.id_to_token(each) is None for each in ids):
            return SYMBOL_MARK
        known, whole = (self._tokenizer.decode(run, False) for run in (after, [*after, *ids]))
        return str(whole[len(known) :]) if whole.startswith(known) else SYMBOL_MARK


def open_codec(folder: Path, spec: Seq2SeqSpec) -> Codec:
    if spec.tokens == "subwords":
        return Subwords(folder / TOKENIZER)
    return Characters(read_vocabulary(folder))
