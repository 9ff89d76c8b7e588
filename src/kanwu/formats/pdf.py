"""PDF: the text of each page, for reading only."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import closing
from threading import Lock

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

from kanwu.errors import KanwuError
from kanwu.formats.document import LINE_END, Document, Finding, Place
from kanwu.text.chars import HAN

# Fonts share one glyph between a character and its radical, and PDF writers often name the radical.
_RADICALS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)}
_RADICALS |= dict(
    zip(
        map(ord, "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳"),
        "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟",
        strict=True,
    )
)
_FULL_WIDTH = f"[{HAN}，。、；：？！（）《》“”‘’]"
_JUSTIFICATION = re.compile(f"(?<={_FULL_WIDTH}) (?={_FULL_WIDTH})")
_PAGE_NUMBER = re.compile(r"[-—–\s]*+第?\s*+\d+\s*+页?(?:\s*+[/，]?\s*+共?\s*+\d+\s*+页?)?[-—–\s]*")
_PDFIUM = Lock()
"""The library may crash if two threads are in it at once."""


class Pdf(Document):
    writable = False

    def __init__(self, data: bytes, fields: Sequence[str] = ()) -> None:
        super().__init__(data)
        self._first_lines: list[int] = []
        lines: list[str] = []
        for page in _pages(data):
            self._first_lines.append(len(lines) + 1)
            lines += LINE_END.split(_JUSTIFICATION.sub("", page.translate(_RADICALS)))
        self.source = "\n".join(lines)
        if not self.source.strip():
            raise KanwuError("has no text; a scanned PDF needs character recognition (OCR) first")
        start = 0
        for line in lines:
            if not _PAGE_NUMBER.fullmatch(line):
                self.prose.add(line + "\n", start)
            start += len(line) + 1

    def place(self, offset: int) -> Place:
        line, column, *_ = super().place(offset)
        page = bisect_right(self._first_lines, line)
        return Place(line - self._first_lines[page - 1] + 1, column, page=page)

    def _write(self, findings: Sequence[Finding], tracked: bool) -> bytes:
        raise KanwuError("can be checked but not corrected")


def _pages(data: bytes) -> list[str]:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            return [_text(page) for page in pdf]
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY)
        cause = "is encrypted; remove its password" if locked else "is a damaged or truncated PDF"
        raise KanwuError(cause) from error


def _text(page: pypdfium2.PdfPage) -> str:
    with closing(page):
        return str(page.get_textpage().get_text_range())
