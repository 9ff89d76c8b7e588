"""The text that a person reads in a file, with a map back to the source."""

from array import array
from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from kanwu.text.edit import Edit

# What each kind of gap is read as, when none, one or both of its neighbours are ASCII.
_NONE, _WRAP, _PAUSE, _PARAGRAPH = range(4)
_GAPS = (("", "", ""), ("", "", " "), (" ", "\n", "\n"), ("\n\n",) * 3)


class Splice(NamedTuple):
    """Put `text` in place of `source[start:end]`, which lies in the editable piece `piece`."""

    start: int
    end: int
    text: str
    piece: int


class Prose:
    """Built from left to right, of editable pieces and of stand-ins that no edit may touch."""

    def __init__(self) -> None:
        self.size = 0
        self._parts: list[str] = []
        self._last = "\n"
        self._gap = _NONE
        # One entry for each editable piece.
        self._starts, self._ends, self._origins = array("q"), array("q"), array("q")
        self._widths = array("b")

    def add(self, text: str, origin: int | None = None, width: int = 1) -> None:
        """Add a piece that starts at `origin` in the source, where each character is `width` long.

        With no `origin`, the prose is its own source.
        """
        if text:
            self.stand_in(text)
            start = self.size - len(text)
            self._starts.append(start)
            self._ends.append(self.size)
            self._origins.append(start if origin is None else origin)
            self._widths.append(width)

    def stand_in(self, text: str) -> None:
        """Add text that is read but never edited."""
        if not text:
            return
        if self.size:
            text = _GAPS[self._gap][self._last.isascii() + text[0].isascii()] + text
        self._parts.append(text)
        self.size += len(text)
        self._last, self._gap = text[-1], _NONE

    def wrap(self) -> None:
        """A line break in the source that the sentence runs on across."""
        self._gap = max(self._gap, _WRAP)

    def pause(self) -> None:
        """A break that may or may not end the sentence, as between two subtitles."""
        self._gap = max(self._gap, _PAUSE)

    def end_paragraph(self) -> None:
        self._gap = _PARAGRAPH

    @cached_property
    def text(self) -> str:
        parts, self._parts = self._parts, []
        return "".join(parts)

    def splices(self, edit: Edit) -> list[Splice]:
        """The changes to the source that make `edit`; none if it touches a stand-in.

        Where markup divides the edit, each piece keeps its length and the last takes the rest.
        """
        if edit.original:
            pieces = range(
                bisect_right(self._ends, edit.start), bisect_left(self._starts, edit.end)
            )
        else:
            piece = bisect_left(self._ends, edit.start)
            touches = piece < len(self._starts) and self._starts[piece] <= edit.start
            pieces = range(piece, piece + touches)
        splices, rest, covered = [], edit.replacement, 0
        for piece in pieces:
            first, origin, width = self._starts[piece], self._origins[piece], self._widths[piece]
            start, end = max(edit.start, first), min(edit.end, self._ends[piece])
            share = len(rest) if piece == pieces[-1] else end - start
            text, rest = rest[:share], rest[share:]
            covered += end - start
            if text != self.text[start:end]:
                span = origin + (start - first) * width, origin + (end - first) * width
                splices.append(Splice(*span, text, piece))
        if covered == len(edit.original):
            return splices
        # A word that goes from the end of a line takes the space before it, and leaves the break.
        start, end = edit.start - 1, edit.end - 1
        word, before = edit.original[:-1], self.text[start : edit.start]
        if not edit.replacement and word.isalpha() and before == edit.original[-1] == " ":
            return self.splices(replace(edit, start=start, end=end, original=" " + word))
        return []
