"""The English tagger's tables, as a model folder keeps them."""

from pathlib import Path

import msgspec

from kanwu.correctors.english.lexicon import Lexicon
from kanwu.errors import KanwuError

TABLES, COUNTS, NETWORK = "tables.json", "counts.json", "tagger"


class Tables(msgspec.Struct, frozen=True):
    pieces: list[str]
    actions: list[str]
    insertions: list[str]
    lexicon: Lexicon


class Counts(msgspec.Struct, frozen=True):
    """What ranks the corrections of a misspelling. Each is ten times a count's logarithm."""

    words: dict[str, int]
    pairs: dict[str, dict[str, int]]
    total: int
    least_pair: int
    """Rarer pairs are not listed."""
    terms: frozenset[str]
    """Words that the lexicon lacks but that are mostly meant."""

    def pair(self, first: str, second: str) -> int:
        return self.pairs.get(first, {}).get(second, 0)


def read_tables(folder: Path) -> Tables:
    return _read(folder / TABLES, Tables)


def read_counts(folder: Path) -> Counts:
    return _read(folder / COUNTS, Counts)


def _read[T](path: Path, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except (OSError, msgspec.DecodeError) as error:
        raise KanwuError(f"{path}: {error}") from error
