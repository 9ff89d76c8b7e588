"""The grammar of CSV and TSV as people save them: cells, rows, and where the header is."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from kanwu.errors import KanwuError

Cells = list[re.Match[str]]
"""One row. Each match has the group `quoted` or `bare`, and ends with what ends the cell."""

DELIMITERS = {"csv": ",;\t|", "tsv": "\t,;|"}
"""Of two that fit as well, the earlier wins."""

UNCLOSED = "has a quote that is never closed"

_HEADER_WITHIN = 50


def rows(source: str, delimiter: str, start: int = 0) -> Iterator[Cells]:
    row: Cells = []
    for cell in _cell(delimiter).finditer(source, start):
        row.append(cell)
        if not (delimiter and cell[0].endswith(delimiter)):
            yield row
            row = []


@cache
def _cell(delimiter: str) -> re.Pattern[str]:
    stop = re.escape(delimiter) + r"\r\n"
    return re.compile(
        rf'(?: *+"(?P<quoted>(?:[^"]++|"")*+)" *+|(?P<bare>[^{stop}]*+))(?:\r\n|[{stop}]|\Z)'
    )


def content(cell: re.Match[str]) -> str:
    return cell["quoted"].replace('""', '"') if cell["quoted"] else cell["bare"] or ""


def makes_formula(old: str, new: str) -> bool:
    """Whether a spreadsheet would run a cell that starts as `new`, and not one as `old`."""
    was, becomes = (each.lstrip(" ").startswith(("=", "+", "-", "@")) for each in (old, new))
    return becomes and not was


def folded(name: str) -> str:
    """A column's name as it is compared."""
    return name.strip().casefold()


def names(row: Cells) -> list[str]:
    return [folded(content(cell)) for cell in row]


def find_header(source: str, delimiters: str, fields: Sequence[str]) -> tuple[str, Cells]:
    """The delimiter, and the first row that has every field. A title may stand above it."""
    top = [(each, row) for each in delimiters for row in islice(rows(source, each), _HEADER_WITHIN)]
    named = [each for each in top if set(map(folded, fields)) <= set(names(each[1]))]
    if not (fields and named):
        problem = f"has no column {', '.join(fields)}" if fields else "is a table"
        choices = ", ".join(filter(None, names(max((row for _, row in top), key=_width))))[:200]
        raise KanwuError(f"{problem}; name the text's column with --field: {choices}")
    # A cell that stands alone may be a title, even if it is the field's name.
    return min(named, key=lambda each: (_width(each[1]) == 1, each[1][0].start(), -_width(each[1])))


def _width(row: Cells) -> int:
    """Up to the last cell that is filled. The column of an index often has no name."""
    return max((at for at, name in enumerate(names(row), 1) if name), default=0)


def overflow(delimiter: str) -> str:
    return f"has more cells than the header; put quotes around a cell that holds {delimiter!r}"
