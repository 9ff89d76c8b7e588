"""CSV and TSV: the cells of named columns."""

import re

from kanwu.errors import KanwuError
from kanwu.formats import cells
from kanwu.formats.plain import PlainText
from kanwu.text.edit import Edit

_PADDING = 100


class Csv(PlainText):
    _delimiters = cells.DELIMITERS["csv"]

    def _read(self) -> None:
        if not self.source.strip():
            return
        self._delimiter, header = cells.find_header(self.source, self._delimiters, self._fields)
        wanted = set(map(cells.folded, self._fields))
        columns = [at for at, name in enumerate(cells.names(header)) if name in wanted]
        if len(header) == 1:
            self._delimiter = ""
        for row in cells.rows(self.source, self._delimiter, header[-1].end()):
            if any(cells.names(row[len(header) :])):
                line = self.place(row[0].start()).line
                raise KanwuError(f"line {line} {cells.overflow(self._delimiter)}")
            for at in columns:
                if at < len(row):
                    self._read_cell(row[at])

    def _read_cell(self, cell: re.Match[str]) -> None:
        self.prose.end_paragraph()
        start, end = cell.span(str(cell.lastgroup))
        if cell["bare"] and cell["bare"].rfind('"') == 0:
            raise KanwuError(f"line {self.place(start).line} {cells.UNCLOSED}")
        if self.source.startswith("=", start):  # A formula.
            return
        while cell["quoted"] and (quote := self.source.find('""', start, end)) >= 0:
            self._copy(start, quote)
            self.prose.add('"', quote, width=2)
            start = quote + 2
        self._copy(start, end)

    def _harms_markup(self, edit: Edit) -> bool:
        """Whether the edit would split its cell, or make a formula of it."""
        before = self.source[max(edit.start - _PADDING, 0) : edit.start].rstrip(" ")
        opens = before.endswith(tuple(self._delimiter + '"\r\n'))
        after = self.source[edit.end : edit.end + _PADDING]
        exposes = opens and cells.makes_formula(edit.original + after, edit.replacement + after)
        return exposes or any(mark in edit.replacement for mark in self._delimiter + '"')


class Tsv(Csv):
    _delimiters = cells.DELIMITERS["tsv"]
