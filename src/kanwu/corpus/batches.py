"""The batch function, which is the same in this process and on a cluster."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import astuple
from itertools import islice, tee
from typing import NamedTuple

from kanwu.checker.checker import Checker
from kanwu.corpus.table import Row, flattened
from kanwu.text.edit import Edit

CHARACTERS = 16_000
"""About two seconds of one core: little to lose in a kill, and enough to repay a task of Ray's."""
_MOST_ROWS = 2000
_MOST_BYTES = 4 << 20


class Batch(NamedTuple):
    key: str
    """A digest of the texts, so that an answer can never meet any others."""
    texts: bytes
    """As JSON."""


class Answer(NamedTuple):
    key: str
    edits: bytes
    """As JSON."""

    def decoded(self) -> list[list[Edit]]:
        return [[Edit(*edit) for edit in edits] for edits in json.loads(self.edits)]


def batched(rows: Iterable[Row]) -> Iterator[tuple[list[Row], Batch]]:
    taken: list[Row] = []
    texts: list[str] = []
    characters = size = 0
    for row in rows:
        own = list(flattened(row.values))
        taken.append(row)
        texts += own
        characters += sum(map(len, own))
        size += len(row.raw)
        if characters >= CHARACTERS or size >= _MOST_BYTES or len(taken) >= _MOST_ROWS:
            yield taken, _batch(texts)
            taken, texts, characters, size = [], [], 0, 0
    if taken:
        yield taken, _batch(texts)


def _batch(texts: list[str]) -> Batch:
    # A batch has at least one text, or `answers` would read any number of them ahead.
    encoded = _encoded(texts or [""])
    return Batch(hashlib.blake2b(encoded, digest_size=16).hexdigest(), encoded)


def answers(checker: Checker, batches: Iterable[Batch]) -> Iterator[Answer]:
    """The batches are read as one stream, so that no thread waits at the end of each."""
    ahead, behind = tee((batch.key, json.loads(batch.texts)) for batch in batches)
    checked = checker.check_many(text for _, texts in ahead for text in texts)
    for key, texts in behind:
        edits = [list(map(astuple, each)) for each in islice(checked, len(texts))]
        yield Answer(key, _encoded(edits))


def _encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="surrogatepass")
