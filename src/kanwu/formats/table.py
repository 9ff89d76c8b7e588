"""CSV and TSV: the cells of named columns."""

import re
from collections.abc import Iterator
from itertools import islice

from kanwu.errors import KanwuError
from kanwu.formats.plain import PlainText
from kanwu.text.edit import Edit

Row = list[re.Match[str]]

_HEADER_WITHIN = 50


class Csv(PlainText):
    _delimiters = ",;\t|"

    def _read(self) -> None:
        if not self.source.strip():
            return
        self._delimiter, header = self._find_header()
        columns = [at for at, cell in enumerate(header) if _name(cell) in self._wanted()]
        if len(header) == 1:
            self._delimiter = ""
        for row in self._rows(self._delimiter, header[-1].end()):
            if any(map(_name, row[len(header) :])):
                line = self.place(row[0].start()).line
                raise KanwuError(
                    f"line {line} has more cells than the header; "
                    f"put quotes around a cell that holds {self._delimiter!r}"
                )
            for at in columns:
                if at < len(row):
                    self._read_cell(row[at])

    def _wanted(self) -> set[str]:
        return {field.strip().casefold() for field in self._fields}

    def _find_header(self) -> tuple[str, Row]:
        """The fullest row near the top that has every field: a title may stand above it."""
        rows = [
            (delimiter, row)
            for delimiter in self._delimiters
            for row in islice(self._rows(delimiter, 0), _HEADER_WITHIN)
        ]
        named = [each for each in rows if self._wanted() <= set(map(_name, each[1]))]
        delimiter, header = max(named or rows, key=lambda each: sum(map(bool, map(_name, each[1]))))
        if not (self._fields and named):
            problem = f"has no column {', '.join(self._fields)}" if self._fields else "is a table"
            names = ", ".join(filter(None, map(_name, header)))[:200]
            raise KanwuError(f"{problem}; name the text's column with --field: {names}")
        return delimiter, header

    def _rows(self, delimiter: str, start: int) -> Iterator[Row]:
        stop = re.escape(delimiter) + r"\r\n"
        cells = re.compile(
            rf'(?: *+"(?P<quoted>(?:[^"]++|"")*+)" *+|(?P<bare>[^{stop}]*+))(?:\r\n|[{stop}]|\Z)'
        )
        row: Row = []
        for cell in cells.finditer(self.source, start):
            row.append(cell)
            if not (delimiter and cell[0].endswith(delimiter)):
                yield row
                row = []

    def _read_cell(self, cell: re.Match[str]) -> None:
        self.prose.end_paragraph()
        start, end = cell.span(str(cell.lastgroup))
        if cell["bare"] and cell["bare"].rfind('"') == 0:
            line = self.place(start).line
            raise KanwuError(f"line {line} has a quote that is never closed")
        if self.source.startswith("=", start):  # A formula.
            return
        while cell["quoted"] and (quote := self.source.find('""', start, end)) >= 0:
            self._copy(start, quote)
            self.prose.add('"', quote, width=2)
            start = quote + 2
        self._copy(start, end)

    def _harms_markup(self, edit: Edit) -> bool:
        return any(mark in edit.replacement for mark in self._delimiter + '"')


class Tsv(Csv):
    _delimiters = "\t,;|"


def _name(cell: re.Match[str]) -> str:
    return (cell["quoted"] or cell["bare"] or "").strip().casefold()
