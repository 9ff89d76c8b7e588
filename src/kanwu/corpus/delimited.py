"""CSV and TSV. The new cells are spliced into each row, so that the rest is never rewritten."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from kanwu.corpus.lines import Line, TextTable
from kanwu.corpus.table import Columns, Row, Texts
from kanwu.errors import KanwuError
from kanwu.formats import cells
from kanwu.formats.document import LINE_END
from kanwu.text.edit import Edit, apply_edits

_LONGEST_QUOTE = 64 << 20
"""Past this many bytes, a quote that is open over several lines is taken as never closed."""
_LINE_BYTES = 200
"""What a line takes in memory, beyond its text."""
_TOP_LINES = 200
_TOP_BYTES = 1 << 20
_OPEN = re.compile(r' *+"(?:[^"]++|"")*+\Z')


class Csv(TextTable):
    _delimiters = cells.DELIMITERS["csv"]

    def __init__(self, path: Path, columns: Columns) -> None:
        super().__init__(path, columns)
        near = takewhile(lambda line: line.reach < _TOP_BYTES or line.number < 3, self._lines())
        top = list(islice(near, _TOP_LINES))
        source = "".join(line.text for line in top)
        self._top: list[Line] = []
        """The header, and whatever stands above it."""
        if not source.strip():
            return
        self._delimiter, header = cells.find_header(source, self._delimiters, columns.fields)
        names = cells.names(header)
        columns.require_new(lambda name: cells.folded(name) in names)
        for field in columns.fields:
            if names.count(cells.folded(field)) > 1:
                raise KanwuError(f"has more than one column {field}")
        self._width = len(header)
        self._places = [names.index(cells.folded(field)) for field in columns.fields]
        self._top = top[: len(LINE_END.findall(source[: header[-1].end()].rstrip("\r\n"))) + 1]

    def rows(self) -> Iterator[Row]:
        if not self._top:
            return
        unread = islice(self._lines(), len(self._top), None)
        again: deque[Line] = deque()

        def following() -> Line | None:
            return again.popleft() if again else next(unread, None)

        while first := following():
            if not first.text.strip(" \r\n"):
                continue
            lines, size = [first], 0
            ended, is_open = self._scan(first.text)
            while (
                is_open and ended < self._width and size < _LONGEST_QUOTE and (line := following())
            ):
                lines.append(line)
                size += len(line.raw) + _LINE_BYTES
                more, is_open = self._scan('"' + line.text, inside=True)
                ended += more
            if is_open is False:
                yield self._row(lines)
            else:  # The lines that a stray quote swallowed are rows of their own.
                again.extendleft(reversed(lines[1:]))
                yield Row(first.number, first.reach, [], cells.UNCLOSED, first.raw)

    def _scan(self, text: str, *, inside: bool = False) -> tuple[int, bool | None]:
        """How many cells end on a line, and whether it ends in an open quote.

        None says that the quote which the line starts `inside` closes in the midst of a cell.
        """
        row = next(cells.rows(text, self._delimiter))
        for at, cell in enumerate(row):
            if cell["bare"] and _OPEN.match(text, cell.start()):
                return at, True
            if inside and at == 0 and cell["bare"]:
                return 0, None
        return len(row), False

    def _row(self, lines: list[Line]) -> Row:
        text, raw = "".join(line.text for line in lines), b"".join(line.raw for line in lines)
        place = lines[0].number, lines[-1].reach
        row = next(cells.rows(text, self._delimiter))
        if not all(line.sound for line in lines):
            return Row(*place, [], self._unsound(), raw)
        if any(cells.names(row[self._width :])):
            return Row(*place, [], cells.overflow(self._delimiter), raw)
        if len(row) <= max(self._places):
            return Row(*place, [], f"has {len(row)} of the header's {self._width} cells", raw)
        values: list[Texts] = [cells.content(row[at]) for at in self._places]
        last = row[: self._width][-1]
        end = last.start() + len(last[0].rstrip("\r\n").removesuffix(self._delimiter))
        lead = self._delimiter * (self._width - len(row))
        return Row(*place, values, None, raw, self._cut(raw, text[end:]), lead)

    def can_hold(self, text: str, edit: Edit) -> bool:
        """Not a character that the encoding lacks, nor a start that makes the cell a formula."""
        exposes = not text[: edit.start].strip(" ") and cells.makes_formula(
            text, apply_edits(text, [edit])
        )
        return not exposes and self._is_encodable(edit.replacement)

    def _head(self) -> bytes:
        if not self._top:
            return b""
        raw, last = b"".join(line.raw for line in self._top), self._top[-1].text
        cut = self._cut(raw, last[len(last.rstrip("\r\n")) :])
        return raw[:cut] + self._new_columns(self.columns.added).encode(self.encoding) + raw[cut:]

    def _new_columns(self, values: list[Any]) -> str:
        texts = (value if isinstance(value, str) else self._json(value) for value in values)
        return "".join(self._delimiter + self._quoted(text) for text in texts)

    def _quoted(self, text: str) -> str:
        needs = any(mark in text for mark in f'"\r\n{self._delimiter}') or text != text.strip()
        return '"' + text.replace('"', '""') + '"' if needs else text


class Tsv(Csv):
    _delimiters = cells.DELIMITERS["tsv"]
