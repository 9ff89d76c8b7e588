"""What every format of data set offers: its rows, and the same rows with more columns."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from kanwu.errors import KanwuError
from kanwu.text.edit import Edit

type Texts = str | list[Texts] | None
"""What a field holds. A path that leads through a list gives a list."""

_MOST_LISTS = 20
_JSON_TYPES = {dict: "an object", float: "a number", bool: "true or false"}


@dataclass(frozen=True)
class Columns:
    fields: tuple[str, ...]
    prefix: str = ""

    @cached_property
    def added(self) -> list[str]:
        """The new columns: for each field, its corrected text and then its edits."""
        stems = (self.prefix + field.replace(".", "_") for field in self.fields)
        return [f"{stem}_{part}" for stem in stems for part in ("corrected", "edits")]

    def require_new(self, is_taken: Callable[[str], bool]) -> None:
        for name in filter(is_taken, self.added):
            raise KanwuError(f"already has {name}; give the new columns a --prefix")


class Row(NamedTuple):
    number: int
    """From 1: its first line or, in Parquet, its place among the rows."""
    reach: int
    """About how many bytes of the file are read, with this row."""
    values: list[Texts]
    """One for each field; none in a row with a fault."""
    fault: str | None = None
    raw: bytes = b""
    """The row as the file has it, in the formats that are text."""
    cut: int = 0
    """Where in `raw` the new columns go."""
    lead: str = ""
    """What must come before them."""


class Table(ABC):
    """A file that is read as a stream, any number of times.

    Making one checks that the file has the fields. The message of a KanwuError from here is
    worded to follow the file's name.
    """

    encoding = "utf_8"
    unit = "line"
    """What a row's number counts."""

    def __init__(self, path: Path, columns: Columns) -> None:
        self.path = path
        self.columns = columns

    @abstractmethod
    def rows(self) -> Iterator[Row]: ...

    @abstractmethod
    def write(self, file: BinaryIO, rows: Iterable[tuple[Row, list[Any]]]) -> None:
        """Write each of `rows()` that has no fault, with the values of its new columns."""

    def can_hold(self, text: str, edit: Edit) -> bool:
        return True


def select(record: dict[str, Any], field: str) -> Texts:
    """The texts under `field`, whose dots lead into objects and through any lists on the way."""
    try:
        return _select(record, [field] if field in record else field.split("."), 0)
    except KeyError:
        raise KanwuError(f"has no {field}; its keys are {', '.join(record)[:200]}") from None
    except TypeError as error:
        raise KanwuError(f"has {error} under {field}, not text") from None


def _select(value: object, keys: Sequence[str], lists: int) -> Texts:
    if isinstance(value, list):
        if lists == _MOST_LISTS:
            raise TypeError(f"lists more than {_MOST_LISTS} deep")
        # Some items may lack the key, as a call of a tool does among the messages of a chat.
        lacking = [bool(keys) and isinstance(item, dict) and keys[0] not in item for item in value]
        if value and all(lacking):
            raise KeyError
        return [
            None if lacks else _select(item, keys, lists + 1)
            for item, lacks in zip(value, lacking, strict=True)
        ]
    if value is None or (isinstance(value, str) and not keys):
        return value
    if not keys:
        raise TypeError(_JSON_TYPES.get(type(value), type(value).__name__))
    if not isinstance(value, dict):
        raise KeyError
    return _select(value[keys[0]], keys[1:], lists)


def flattened(texts: Texts) -> Iterator[str]:
    if isinstance(texts, list):
        for each in texts:
            yield from flattened(each)
    elif texts is not None:
        yield texts


def shaped(like: Texts, items: Iterator[Any]) -> Any:
    """`like`, with the next of `items` in place of each text."""
    if isinstance(like, list):
        return [shaped(each, items) for each in like]
    return None if like is None else next(items)
