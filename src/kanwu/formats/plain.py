"""Plain text, and what all formats that are saved as text share."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property

from kanwu.formats.document import Document, Finding
from kanwu.text.edit import Edit
from kanwu.text.encoding import decode

_DIRECTIVE = re.compile(r"kanwu-(disable-next-line|disable-line|disable|enable)(?![A-Za-z-])")
_NEXT_LINE = re.compile(r"[\r\n]\s*")
_ENCODING_NAMES = {"cp950": "Big5"}


class PlainText(Document):
    def __init__(self, data: bytes, fields: Sequence[str] = ()) -> None:
        """`fields` names what to read in a format that has records."""
        super().__init__(data)
        self.source, self.encoding, self._bom = decode(data)
        self._fields = fields
        self._read()

    def _read(self) -> None:
        self._copy(0, len(self.source))

    def _copy(self, start: int, end: int) -> None:
        self.prose.add(self.source[start:end], start)

    def _comments(self) -> Iterable[tuple[int, int]]:
        """The spans of the source in which a directive counts."""
        return [(0, len(self.source))]

    def _harms_markup(self, edit: Edit) -> bool:
        return False

    def _obstacle(self, edit: Edit) -> str | None:
        try:
            held = edit.replacement.encode(self.encoding).decode(self.encoding)
        except UnicodeError:
            held = None
        if held != edit.replacement:
            return f"{_ENCODING_NAMES.get(self.encoding, self.encoding)} has no such character"
        return "it would change the markup" if self._harms_markup(edit) else None

    def _skipped(self, offset: int) -> bool:
        switches, lines = self._directives
        return bisect_right(switches, offset) % 2 == 1 or self.place(offset).line in lines

    @cached_property
    def _directives(self) -> tuple[list[int], set[int]]:
        """The offsets at which checking goes off and on in turn, and single lines to skip."""
        switches: list[int] = []
        lines: set[int] = set()
        ahead = 0
        for start, end in self._comments():
            for match in _DIRECTIVE.finditer(self.source, start, end):
                if match[1] == "disable-line":
                    lines.add(self.place(match.start()).line)
                elif match[1] == "disable-next-line":
                    if match.start() >= ahead:
                        gap = _NEXT_LINE.search(self.source, match.end())
                        ahead = gap.end() if gap else len(self.source)
                        lines.add(self.place(ahead).line)
                elif (match[1] == "enable") == len(switches) % 2:
                    switches.append(match.start())
        return switches, lines

    def _write(self, findings: Sequence[Finding], tracked: bool) -> bytes:
        # The old bytes are copied, not encoded again: Big5 has two codes for some characters.
        parts = []
        copied, byte, char = 0, len(self._bom), 0
        for edit in (finding.in_source for finding in findings):
            byte += len(self.source[char : edit.start].encode(self.encoding))
            parts += [self.data[copied:byte], edit.replacement.encode(self.encoding)]
            copied = byte = byte + len(edit.original.encode(self.encoding))
            char = edit.end
        return b"".join([*parts, self.data[copied:]])
