"""Words as the network reads them: word pieces in lower case, each with its word's traits."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kanwu.correctors.english.lexicon import FORMS, Lexicon
from kanwu.text.edit import OPAQUE
from kanwu.text.tokens import CLS, PAD, SEP, UNK

TRAITS = 9 + len(FORMS)
MOST_PIECES = 5
"""A longer word loses its middle."""

_PART = re.compile(r"[a-z0-9]{1,40}|\S")
_CODE_PIECE = "x"


class Row(NamedTuple):
    """Sentences, each closed by [SEP]."""

    ids: list[int]
    traits: list[int]
    """A bit for each trait of a piece's word."""
    starts: list[list[int]]
    """For each sentence, the first piece of each word, and then its [SEP]."""


class Pieces:
    def __init__(self, tokens: Sequence[str], lexicon: Lexicon) -> None:
        self._ids = {token: number for number, token in enumerate(tokens)}
        self._lexicon = lexicon
        self._read = lru_cache(1 << 16)(self._pieces)

    def size(self, word: str) -> int:
        return len(self._read(word)[0])

    def row(self, sentences: Sequence[Sequence[str]]) -> Row:
        row = Row([CLS], [0], [])
        for words in sentences:
            starts = []
            for ids, traits in map(self._read, words):
                starts.append(len(row.ids))
                row.ids.extend(ids)
                row.traits.extend(traits)
            row.starts.append([*starts, len(row.ids)])
            row.ids.append(SEP)
            row.traits.append(0)
        return row

    def _pieces(self, word: str) -> tuple[list[int], list[int]]:
        lower, lexicon = word.lower(), self._lexicon
        plain = _CODE_PIECE if word == OPAQUE else unicodedata.normalize("NFD", lower)
        parts = (part for part in _PART.findall(plain[:80]) if not unicodedata.combining(part[0]))
        ids = [number for part in parts for number in self._split(part)] or [UNK]
        del ids[MOST_PIECES - 1 : -1]
        forms = lexicon.forms(lower.rpartition("-")[2])
        traits = [
            word == OPAQUE,
            word[0].isupper(),
            word[1:] != lower[1:],
            word.isalpha() and not lexicon.knows(lower),
            lower in lexicon.proper,
            lower in lexicon.adjectives,
            lower.endswith("ly"),
            lower[0] in "aeiou",
            *(form in forms for form in FORMS),
        ]
        bits = sum(trait << at for at, trait in enumerate(traits, 1))
        return ids, [bits, *[bits | 1] * (len(ids) - 1)]

    def _split(self, part: str) -> Iterator[int]:
        """The longest piece first, as WordPiece has it."""
        prefix = ""
        while part:
            size = next((n for n in range(len(part), 1, -1) if prefix + part[:n] in self._ids), 1)
            yield self._ids.get(prefix + part[:size], UNK)
            part, prefix = part[size:], "##"


def stacked(rows: Sequence[Row], width: int) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The network's `ids`, padded, and the `traits` of the real pieces, flat."""
    ids = np.full((len(rows), width), PAD, np.int64)
    for slot, row in zip(ids, rows, strict=True):
        slot[: len(row.ids)] = row.ids
    bits = np.concatenate([row.traits for row in rows])
    return ids, (bits[:, None] >> np.arange(TRAITS) & 1).astype(np.float32)
