"""What every format offers: its prose, the place of an edit, and the file with edits made."""

import re
from abc import ABC, abstractmethod
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from kanwu.formats.prose import Prose, Splice
from kanwu.text.edit import Edit

LINE_END = re.compile(r"\r\n?|\n")


class Place(NamedTuple):
    """Counted from 1, in code points. In a Word file, `line` is the paragraph of its `part`."""

    line: int
    column: int
    page: int | None = None
    part: str | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    in_prose: Edit
    in_source: Edit
    """The same edit, with any markup inside it and in the format's own escapes."""
    splices: Sequence[Splice]
    obstacle: str | None
    """Why the edit can be reported but not written, if so."""


class Document(ABC):
    """A file in memory. Check `text`, pass the edits to `findings`, and those to `corrected`."""

    source: str
    """What a finding's offsets count in: the decoded file or, for Word and PDF, its text."""

    writable = True
    tracks_changes = False

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.prose = Prose()

    @property
    def text(self) -> str:
        return self.prose.text

    def findings(self, edits: Iterable[Edit]) -> list[Finding]:
        """The edits to `text` that fall on editable prose which no comment says to skip."""
        findings = []
        for edit in edits:
            splices = [s._replace(text=self._escape(s.text)) for s in self.prose.splices(edit)]
            if not splices or self._skipped(splices[0].start):
                continue
            start, end = splices[0].start, splices[-1].end
            replacement = splices[0].text + "".join(
                self.source[before.end : after.start] + after.text
                for before, after in pairwise(splices)
            )
            located = replace(
                edit, start=start, end=end, original=self.source[start:end], replacement=replacement
            )
            findings.append(Finding(edit, located, splices, self._obstacle(located)))
        return findings

    def corrected(self, findings: Iterable[Finding], *, tracked: bool = False) -> bytes:
        """The file with every finding that has no obstacle made, as `tracked` changes in Word."""
        possible = [finding for finding in findings if not finding.obstacle]
        return self._write(possible, tracked) if possible else self.data

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(line, offset - self._line_starts[line - 1] + 1)

    @cached_property
    def _line_starts(self) -> Sequence[int]:
        starts = array("q", [0])
        starts.extend(match.end() for match in LINE_END.finditer(self.source))
        return starts

    def _escape(self, text: str) -> str:
        return text

    def _skipped(self, offset: int) -> bool:
        return False

    def _obstacle(self, edit: Edit) -> str | None:
        return None

    @abstractmethod
    def _write(self, findings: Sequence[Finding], tracked: bool) -> bytes: ...
