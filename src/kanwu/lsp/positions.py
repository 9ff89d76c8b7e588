"""Between offsets in code points and the protocol's lines and columns.

pygls has this too, but it also ends a line at a form feed or U+2028, and editors do not.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from lsprotocol.types import Position, Range

from kanwu.formats.document import LINE_END

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines:
    """`text`, with columns that count in the units of `encoding`."""

    def __init__(self, text: str, encoding: str) -> None:
        self.text = text
        self._codec, self._width = _CODECS[encoding]
        self._starts = [0, *(match.end() for match in LINE_END.finditer(text))]

    def offset(self, position: Position) -> int:
        """A position past the end of its line, or of the text, stands for that end."""
        if position.line >= len(self._starts):
            return len(self.text)
        start, *following = self._starts[position.line : position.line + 2]
        line = self.text[start : following[0] if following else None].rstrip("\r\n")
        column = position.character
        return start + bisect_right(
            range(1, min(len(line), column) + 1), column, key=lambda n: self._units(line[:n])
        )

    def ranges(self, spans: Iterable[tuple[int, int]]) -> list[Range]:
        """Sorted spans take one pass, however long their line is."""
        positions = self._positions(offset for span in spans for offset in span)
        return [Range(start, next(positions)) for start in positions]

    def _positions(self, offsets: Iterable[int]) -> Iterator[Position]:
        counted = column = 0
        for offset in offsets:
            line = bisect_right(self._starts, offset) - 1
            if not self._starts[line] < counted <= offset:
                counted, column = self._starts[line], 0
            column += self._units(self.text[counted:offset])
            counted = offset
            yield Position(line, column)

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._width
