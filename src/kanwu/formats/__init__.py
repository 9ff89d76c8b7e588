"""Readers and writers of the file formats, one module each."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import PurePath
from typing import Literal

from kanwu.errors import KanwuError
from kanwu.formats.document import Document

Format = Literal[
    "text", "markdown", "html", "srt", "vtt", "ass", "csv", "tsv", "jsonl", "docx", "pdf"
]

MAX_BYTES = 256 << 20

# Each format's module, its class and its extensions. A module is imported when it is needed.
_FORMATS: dict[Format, tuple[str, str, str]] = {
    "text": ("plain", "PlainText", ".txt .text"),
    "markdown": ("markdown", "Markdown", ".md .markdown .mdown .mkd .mdx .qmd .rmd"),
    "html": ("html", "Html", ".html .htm .xhtml"),
    "srt": ("subtitles", "Srt", ".srt"),
    "vtt": ("subtitles", "WebVtt", ".vtt"),
    "ass": ("subtitles", "Ass", ".ass .ssa"),
    "csv": ("table", "Csv", ".csv"),
    "tsv": ("table", "Tsv", ".tsv"),
    "jsonl": ("records", "JsonLines", ".jsonl .ndjson .json"),
    "docx": ("word", "Word", ".docx .docm .dotx .doc"),
    "pdf": ("pdf", "Pdf", ".pdf"),
}
_EXTENSIONS = {ext: name for name, (*_, exts) in _FORMATS.items() for ext in exts.split()}
_SIGNATURES: dict[bytes, Format] = {b"PK\x03\x04": "docx", b"%PDF-": "pdf"}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def format_of(name: str) -> Format | None:
    """The format that a file's extension stands for."""
    return _EXTENSIONS.get(PurePath(name).suffix.lower())


def read(
    data: bytes, name: str = "", *, format: Format | None = None, fields: Sequence[str] = ()
) -> Document:
    """The document in `data`. Its format is known by its first bytes or by `name`, or is text.

    `fields` names the columns or keys to read in a table or in JSON. The message of a
    KanwuError from here is worded to follow the file's name.
    """
    if len(data) > MAX_BYTES:
        raise KanwuError(f"is larger than {MAX_BYTES >> 20} MB")
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise KanwuError("is encrypted; save it without a password")
        raise KanwuError("is in an old Office format, such as .doc; save it as .docx")
    if data.startswith(b"{\\rtf"):
        raise KanwuError("is in Rich Text Format; save it as .docx")
    signed = (kind for signature, kind in _SIGNATURES.items() if data.startswith(signature))
    module, reader, _ = _FORMATS[next(signed, format or format_of(name) or "text")]
    document: Document = getattr(import_module(f"{__name__}.{module}"), reader)(data, fields)
    return document
