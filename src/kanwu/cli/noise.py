"""`kanwu noise`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Annotated, Literal

import msgspec
from cyclopts import Parameter, validators

from kanwu.cli.corpora import Files, Text, documents
from kanwu.errors import KanwuError


def noise(
    *text: Text,
    rate: float = 0.1,
    seed: int = 0,
    copies: Annotated[int, Parameter(validator=validators.Number(gt=0))] = 1,
    strategy: Literal["rules", "crs", "mask"] = "rules",
    replacements_only: bool = False,
    mine: Files = (),
    dev: Files = (),
) -> None:
    """Plant errors in clean text, and print a pair for each sentence as JSON Lines.

    Parameters
    ----------
    text
        Documents, folders of them, or - for standard input.
    rate
        The share of words that get an error, up to 0.3.
    seed
        The same seed and text give the same pairs.
    copies
        How many pairs to make of each sentence.
    strategy
        Errors by rule in words, BERT_CRS's replacement strategy, or BERT's plain masking.
    replacements_only
        Only put one character for another, as a spelling model wants.
    mine
        A file of real pairs whose slips are imitated, beside the built-in ones. May be repeated.
    dev
        A file of real pairs that sets each kind's share. How many of its errors the confusion
        sets cover is reported. May be repeated.
    """
    from kanwu.train.data.corpus import read_noiser
    from kanwu.train.noise.masking import MASK_MARK, MASKINGS
    from kanwu.train.noise.noiser import MAX_RATE
    from kanwu.train.noise.slips import known_slips

    if not 0 <= rate <= MAX_RATE:
        raise KanwuError(f"--rate must be from 0 to {MAX_RATE}")
    if not (text or dev):
        raise KanwuError("name a file or a folder, or - for standard input")
    noiser = read_noiser(mine, dev, replacements_only=replacements_only, slips=known_slips())
    random, written = Random(seed), False
    for clean in _sentences(documents(text)):
        for _ in range(copies):
            if strategy in MASKINGS:
                source = MASKINGS[strategy].plant(clean, random, noiser).text
                source = source.replace(MASK_MARK, "[MASK]")
            else:
                source = noiser.plant(clean, random, rate).text
            pair = {"source": source, "targets": [clean]}
            sys.stdout.buffer.write(msgspec.json.encode(pair) + b"\n")
            written = True
    if text and not written:
        raise KanwuError("there is no Chinese sentence in the text")


def _sentences(paths: Iterable[Path]) -> Iterator[str]:
    from kanwu.text.sentences import sentences
    from kanwu.train.data.documents import prose, unwrapped

    for path in paths:
        for text in prose(path):
            yield from (unwrapped(text[start:end]) for start, end in sentences(text))
