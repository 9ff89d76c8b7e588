"""Files of one JSON object a line."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from kanwu.errors import KanwuError

_Row = TypeVar("_Row", bound=msgspec.Struct)


def json_rows(path: Path, lines: Iterable[str], row: type[_Row]) -> Iterator[_Row]:
    decoder = msgspec.json.Decoder(row)
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield decoder.decode(line)
            except (msgspec.DecodeError, RecursionError) as error:
                keys = ", ".join(row.__struct_fields__)
                raise KanwuError(
                    f"{path}:{number}: expected one JSON object a line, with {keys} ({error})"
                ) from error
