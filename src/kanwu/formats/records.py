"""JSON Lines and JSON: the strings under named keys."""

import json
import re
from collections.abc import Iterator

from kanwu.errors import KanwuError
from kanwu.formats.plain import PlainText
from kanwu.text.edit import OPAQUE

MAX_DEPTH = 200
_TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep"

_VALUE = re.compile(r"\S")
_TOKEN = re.compile(r'"(?P<string>(?:[^"\\]++|\\.)*+)"(?P<key>\s*+:)?|[\[\]{}]')
_PIECE = re.compile(
    r"(?P<plain>[^\\]+)|(?P<short>\\[^u])|(?P<pair>\\ud[89ab]..\\ud[c-f]..)"
    r"|(?P<escaped>(?:\\u(?!d[89a-f])....)+)|\\u....",
    re.IGNORECASE,
)


class JsonLines(PlainText):
    def _read(self) -> None:
        self._ascii = self.source.isascii()
        paths: dict[str, None] = {}
        for start, end in self._records():
            for path, string in self._strings(start, end):
                paths[path] = None
                if path in self._fields:
                    self._read_string(*string.span("string"))
        missing = [field for field in self._fields if field not in paths]
        if self.source.strip() and (missing or not self._fields):
            problem = f"has no text under {', '.join(missing)}" if missing else "holds records"
            names = ", ".join(paths)[:200]
            raise KanwuError(f"{problem}; name the text's key with --field: {names}")

    def _records(self) -> Iterator[tuple[int, int]]:
        """Any JSON values in a row, so that one may also be spread over lines."""
        decoder = json.JSONDecoder(parse_int=str)
        end = 0
        while found := _VALUE.search(self.source, end):
            try:
                _, end = decoder.raw_decode(self.source, found.start())
            except json.JSONDecodeError as error:
                line = self.place(min(error.pos, len(self.source.rstrip()))).line
                raise KanwuError(f"line {line} is not valid JSON: {error.msg}") from error
            except RecursionError as error:
                raise KanwuError(_TOO_DEEP) from error
            yield found.start(), end

    def _strings(self, start: int, end: int) -> Iterator[tuple[str, re.Match[str]]]:
        """Each string that is a value, with the keys that lead to it joined by dots."""
        paths = [""]
        path = ""
        for token in _TOKEN.finditer(self.source, start, end):
            if token["key"]:
                key = _unescape(token["string"])
                path = f"{paths[-1]}.{key}" if paths[-1] else key
            elif token["string"] is not None:
                yield path, token
            elif token[0] in "[{":
                paths.append(path)
                if len(paths) > MAX_DEPTH:
                    raise KanwuError(_TOO_DEEP)
            else:
                path = paths.pop()

    def _read_string(self, start: int, end: int) -> None:
        self.prose.end_paragraph()
        for piece in _PIECE.finditer(self.source, start, end):
            if piece.lastgroup:
                text = _unescape(piece[0])
                self.prose.add(text, piece.start(), width=len(piece[0]) // len(text))
            else:
                self.prose.stand_in(OPAQUE)  # Half of a surrogate pair.

    def _escape(self, text: str) -> str:
        return json.dumps(text, ensure_ascii=self._ascii)[1:-1]


def _unescape(string: str) -> str:
    return json.loads(f'"{string}"') if "\\" in string else string
