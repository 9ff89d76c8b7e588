"""What the formats that are text share: lines as the file's own bytes, and their encoding."""

import io
import json
import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from kanwu.corpus.compression import DAMAGE, through_codec
from kanwu.corpus.table import Columns, Row, Table
from kanwu.errors import KanwuError
from kanwu.formats import MAX_BYTES
from kanwu.text.encoding import decode

_WIDE = {
    "utf_16_le": re.compile(rb"\xff\xfe|[^\0]\0"),
    "utf_16_be": re.compile(rb"\xfe\xff|\0[^\0]"),
}
_VOTERS = 25
_VOTERS_WITHIN = 8 << 20


class Line(NamedTuple):
    number: int
    reach: int
    raw: bytes
    text: str
    """If it is not `sound`, a replacement character stands for each bad byte."""
    sound: bool


class TextTable(Table):
    def __init__(self, path: Path, columns: Columns) -> None:
        super().__init__(path, columns)
        self._bom = b""
        self.encoding = self._find_encoding()
        bom = "\ufeff".encode(self.encoding, "ignore")
        if any(line.raw.startswith(bom) for line in islice(self._lines(), 1)):
            self._bom = bom

    def _find_encoding(self) -> str:
        """The first lines that are not ASCII vote, so that a damaged one spoils only itself."""
        self.encoding = "latin_1"
        start = b"".join(line.raw[:2] for line in islice(self._lines(), 2))
        for encoding, pattern in _WIDE.items():
            if pattern.match(start):
                return encoding
        votes = Counter({"utf_8": 0})
        top = takewhile(lambda line: line.reach < _VOTERS_WITHIN or line.number < 3, self._lines())
        for line in islice((line for line in top if not line.raw.isascii()), _VOTERS):
            with suppress(KanwuError):
                votes[decode(line.raw).encoding] += 1
        return max((name for name in votes if name not in _WIDE), key=votes.__getitem__)

    def _lines(self) -> Iterator[Line]:
        # Lines are cut in a coding that gives back the same bytes: Big5 has two codes for some.
        carrier = self.encoding if self.encoding in _WIDE else "latin_1"
        try:
            with self.path.open("rb") as file, through_codec(file, self.path, "rb") as stream:
                stream.read(len(self._bom))
                reader = io.TextIOWrapper(stream, carrier, "surrogatepass", newline="")
                for number, line in enumerate(iter(partial(reader.readline, MAX_BYTES), ""), 1):
                    if len(line) == MAX_BYTES:
                        raise KanwuError(f"line {number} is longer than {MAX_BYTES >> 20} MB")
                    raw = line.encode(carrier, "surrogatepass")
                    try:
                        text, sound = raw.decode(self.encoding), True
                    except UnicodeError:
                        text, sound = raw.decode(self.encoding, "replace"), False
                    yield Line(number, file.tell(), raw, text, sound)
        except (*DAMAGE, UnicodeError) as error:
            raise KanwuError(f"is damaged or cut short: {error}") from error

    def write(self, file: BinaryIO, rows: Iterable[tuple[Row, list[Any]]]) -> None:
        file.write(self._bom + self._head())
        for row, values in rows:
            new = (row.lead + self._new_columns(values)).encode(self.encoding)
            file.write(row.raw[: row.cut] + new + row.raw[row.cut :])

    def _head(self) -> bytes:
        return b""

    @abstractmethod
    def _new_columns(self, values: list[Any]) -> str: ...

    def _cut(self, raw: bytes, tail: str) -> int:
        """Where `tail`, with which `raw` ends, starts."""
        return len(raw) - len(tail.encode(self.encoding))

    def _unsound(self) -> str:
        name = {"cp950": "Big5"}.get(self.encoding, self.encoding.upper().replace("_", "-"))
        return f"has bytes that are not {name}"

    def _is_encodable(self, text: str) -> bool:
        return text.encode(self.encoding, "replace").decode(self.encoding) == text

    def _json(self, value: object) -> str:
        text = json.dumps(value, ensure_ascii=False)
        return text if self._is_encodable(text) else json.dumps(value)
