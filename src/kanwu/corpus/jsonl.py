"""JSON Lines. The new keys are spliced into each line, so that the rest is never rewritten."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from kanwu.corpus.lines import Line, TextTable
from kanwu.corpus.table import Columns, Row, Texts, select
from kanwu.errors import KanwuError

_SAMPLE = 1000
_RULE = "JSON Lines has one object a line"
# Python refuses very long integers, and no number's value is needed.
_DECODER = json.JSONDecoder(parse_int=float)


class JsonLines(TextTable):
    def __init__(self, path: Path, columns: Columns) -> None:
        super().__init__(path, columns)
        if all(row.fault for row in islice(self.rows(), _SAMPLE)):
            for row in islice(self.rows(), 1):
                raise KanwuError(f"starts with no usable row: line {row.number} {row.fault}")

    def rows(self) -> Iterator[Row]:
        for line in self._lines():
            if not line.text.strip():
                continue
            try:
                values = self._values(line)
            except KanwuError as error:
                yield Row(line.number, line.reach, [], str(error), line.raw)
            else:
                tail = line.text[line.text.rindex("}") :]
                yield Row(
                    line.number, line.reach, values, None, line.raw, self._cut(line.raw, tail)
                )

    def _values(self, line: Line) -> list[Texts]:
        if not line.sound:
            raise KanwuError(self._unsound())
        try:
            # Files that were joined end to end have byte order marks inside.
            record = _DECODER.decode(line.text.removeprefix("\ufeff"))
        except json.JSONDecodeError as error:
            raise KanwuError(f"is not a whole JSON value ({error.msg}); {_RULE}") from error
        except RecursionError as error:
            raise KanwuError("is nested too deeply") from error
        if not isinstance(record, dict):
            raise KanwuError(f"is not a JSON object; {_RULE}")
        self.columns.require_new(record.__contains__)
        return [select(record, field) for field in self.columns.fields]

    def _new_columns(self, values: list[Any]) -> str:
        return ", " + self._json(dict(zip(self.columns.added, values, strict=True)))[1:-1]
