"""Files of one JSON object a line."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from kanwu.errors import KanwuError


def json_rows[Row: msgspec.Struct](
    path: Path, lines: Iterable[str], row: type[Row]
) -> Iterator[Row]:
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
