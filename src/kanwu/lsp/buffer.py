"""A document that is open in the editor."""

from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Self
from urllib.parse import urlsplit

from lsprotocol import types
from pygls.uris import to_fs_path

from kanwu.formats import Format, format_of
from kanwu.lsp.positions import Lines

_LANGUAGES: dict[str, Format] = {
    **dict.fromkeys(("markdown", "mdx", "quarto", "rmd", "pandoc"), "markdown"),
    **dict.fromkeys(("html", "xhtml"), "html"),
}
_TEXT_FORMATS = ("markdown", "html", "srt", "vtt", "ass")


@dataclass(frozen=True)
class Buffer:
    """One version of the document."""

    uri: str
    version: int
    text: str
    format: Format
    encoding: str
    """What the editor's columns count in."""

    @classmethod
    def opened(cls, item: types.TextDocumentItem, encoding: str) -> Self:
        named = format_of(PurePosixPath(urlsplit(item.uri).path).name)
        format = _LANGUAGES.get(item.language_id.lower(), named)
        known = format if format and format in _TEXT_FORMATS else "text"
        return cls(item.uri, item.version, item.text, known, encoding)

    @property
    def path(self) -> Path | None:
        path = to_fs_path(self.uri)
        return Path(path) if path else None

    def lines(self) -> Lines:
        return Lines(self.text, self.encoding)

    def changed(self, params: types.DidChangeTextDocumentParams) -> Self:
        text = self.text
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                lines = Lines(text, self.encoding)
                start, end = lines.offset(change.range.start), lines.offset(change.range.end)
                text = text[:start] + change.text + text[end:]
            else:
                text = change.text
        return replace(self, version=params.text_document.version, text=text)
