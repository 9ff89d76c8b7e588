"""Markdown: CommonMark with GitHub's extensions, front matter and math."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark
from pyromark import Options

from kanwu.formats.html import TEMPLATE, Html
from kanwu.text.edit import OPAQUE, Edit

_PARSER = pyromark.Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
)

_FORMULA = r"(?:(?!\n\s*\n|~~~)[^$`])"

# What site generators add to Markdown. Each is shown to the parser as something it knows.
_EXTENSION = re.compile(
    rf"""(?P<front_matter>\A\s*+(?:
        ---[ \t]*\r?\n(?=\#|\s*+[^\n:]+:)(?s:.*?)\n(?:---|\.\.\.)
        |\+\+\+[ \t]*\r?\n(?s:.*?)\n\+\+\+
    )[ \t\r]*$)
    |(?P<word>
        {TEMPLATE}
        |\\\([^`\n]{{1,300}}?\\\)
        |(?<!\$)\$(?=[0-9][^$\n]{{0,200}}\$[0-9])  # A price, not the start of a formula.
        |(?<![!-9;-~])\$\s(?={_FORMULA}*?\\[a-z]){_FORMULA}++\$
    )
    |^[ \t]*+(?:
        (?P<container>:{{3,}}+[ ]*[A-Za-z-]*)
        |(?P<admonition>(?:!!!|\?\?\?\+?|===)[ ][A-Za-z"][^\r\n]+)
    )""",
    re.MULTILINE | re.VERBOSE,
)
_MASKS = {"front_matter": "#", "container": "#", "admonition": "-   #"}
_PIECE = re.compile(f"(?P<word>{OPAQUE}+)|[^{OPAQUE}]+")
_ITEM = re.compile(r"[>\s]*(?:[-+*]|[0-9]+[.)]) +")
_CONTEXT = 300


class Markdown(Html):
    def _read_markup(self) -> None:
        masked = _EXTENSION.sub(_mask, re.sub("\r(?!\n)", "\n", self.source))
        cursor = _Cursor(masked)
        hidden_until = locked_until = 0
        for kind, detail, start, end in _events(masked):
            if start < hidden_until:
                continue
            match kind:
                case "Text" if start < locked_until:
                    self._stand_in(detail)
                case "Text":
                    self._text(detail, masked, cursor.at(start), cursor.at(end))
                case "SoftBreak":
                    self.prose.wrap()
                case "InlineHtml":
                    self._read_html(cursor.at(start), cursor.at(end))
                case "Code" | "InlineMath" | "DisplayMath":
                    self._stand_in(OPAQUE)
                case "Link" if detail["link_type"] in ("Shortcut", "Collapsed"):
                    locked_until = end  # The text is also the link's label.
                case "Link" if detail["link_type"] in ("Inline", "Reference"):
                    pass
                case "Link" | "Image" | "Strikethrough":
                    self._stand_in(OPAQUE)
                    hidden_until = end
                case "Emphasis" | "Strong" | "FootnoteReference" | "TaskListMarker":
                    pass
                case "End" if detail in ("Emphasis", "Strong", "Link"):
                    pass
                case "HtmlBlock":
                    self.prose.end_paragraph()
                    self._read_html(cursor.at(start), cursor.at(end))
                    hidden_until = end
                case "CodeBlock":
                    hidden_until = end
                case _:
                    self.prose.end_paragraph()
                    if self._unread[:1] != ["pre"]:  # A stray tag, as in Vec<S>, hides no more.
                        self._unread.clear()

    def _text(self, text: str, masked: str, start: int, end: int) -> None:
        if text != masked[start:end]:  # An entity.
            self._stand_in(text)
            return
        if text == "*" and "**" in masked[max(0, start - 1) : end + 1]:
            return  # Bold that CommonMark refuses beside Chinese punctuation.
        if masked[start - 1 : start] == "\\":
            self._stand_in(text[0])
            start += 1
        for piece in _PIECE.finditer(masked, start, end):
            if piece["word"]:
                self._stand_in(OPAQUE)
            else:
                self._copy(*piece.span())

    def _escape(self, text: str) -> str:
        return super()._escape(text).replace("|", r"\|")

    def _harms_markup(self, edit: Edit) -> bool:
        before = self.source[max(0, edit.start - _CONTEXT) : edit.start].rpartition("\n")[2]
        after = self.source[edit.end : edit.end + _CONTEXT].partition("\n")[0]
        if _ITEM.fullmatch(before) and (edit.replacement + after).startswith(" "):
            return True  # The item's content would be indented further than its other blocks.
        old, new = (
            [kind for kind, *_ in _events(before.lstrip() + middle + after) if kind != "Text"]
            for middle in (edit.original, edit.replacement)
        )
        return old != new


def _mask(match: re.Match[str]) -> str:
    """As many characters as the match, so that offsets hold."""
    kind = str(match.lastgroup)
    size = len(match[kind])
    return match[0][:-size] + (OPAQUE * size if kind == "word" else _MASKS[kind].ljust(size))


def _events(markdown: str) -> Iterator[tuple[str, Any, int, int]]:
    """The kind, detail and span in UTF-8 bytes of each event. An element's start has its name."""
    for event, span in _PARSER.events_with_range(markdown):
        kind, detail = _unwrap(event)
        if kind == "Start":
            kind, detail = _unwrap(detail)
        yield kind, detail, span["start"], span["end"]


def _unwrap(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


class _Cursor:
    """Turns rising offsets in UTF-8 bytes into offsets in code points."""

    def __init__(self, text: str) -> None:
        self._data = text.encode()
        self._byte = self._char = 0

    def at(self, byte: int) -> int:
        self._char += len(self._data[self._byte : byte].decode())
        self._byte = byte
        return self._char
