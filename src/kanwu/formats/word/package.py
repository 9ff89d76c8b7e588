"""The zip archive of a Word file, and the relationships between its parts."""

import codecs
import io
import posixpath
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from urllib.parse import unquote
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from kanwu.errors import KanwuError

MAX_UNPACKED = 1 << 30
MAX_PARTS = 20_000

_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Package:
    def __init__(self, data: bytes) -> None:
        with _damage():
            self._zip = ZipFile(io.BytesIO(data))
        members = self._zip.infolist()
        if len(members) > MAX_PARTS or sum(each.file_size for each in members) > MAX_UNPACKED:
            raise KanwuError(f"unpacks to more than {MAX_UNPACKED >> 20} MB or {MAX_PARTS} parts")
        if any(each.flag_bits & 1 for each in members):
            raise KanwuError("is encrypted; save it without a password")
        if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in members):
            raise KanwuError("is compressed in a way that Word does not use")
        self._members = {_key(each.filename): each for each in members}
        self.main = next(iter(self.related("", "officeDocument")), "")
        if not self.main or b"wordprocessingml" not in self.xml(self.main):
            raise KanwuError("is a zip archive but not a Word document")
        notes = self.related(self.main, "footnotes", "endnotes")
        margins = self.related(self.main, "header", "footer")
        self.stories = list(dict.fromkeys([self.main, *notes, *margins]))
        """The parts that hold the document's text."""

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._members

    def xml(self, name: str) -> bytes:
        """A part, in UTF-8."""
        if name not in self:
            raise KanwuError(f"is a damaged Word file: {name} is missing")
        data = self._unpack(self._members[_key(name)])
        with _damage():
            return data.decode("utf-16").encode() if data.startswith(_UTF16) else data

    def related(self, source: str, *kinds: str) -> list[str]:
        """The parts of these kinds that `source` refers to. The package itself is the source ""."""
        found = []

        def start(tag: str, attributes: dict[str, str]) -> None:
            if attributes.get("Type", "").rpartition("/")[2] in kinds:
                target = posixpath.join(
                    "/", posixpath.dirname(source), attributes.get("Target", "")
                )
                found.append(posixpath.normpath(target).lstrip("/"))

        if relationships_of(source) in self:
            parser = new_parser()
            parser.StartElementHandler = start
            parse(parser, self.xml(relationships_of(source)))
        return [name for name in found if name in self]

    def with_parts(self, parts: Mapping[str, bytes]) -> bytes:
        """The archive with `parts`, which are in UTF-8, changed or added."""
        changed = {_key(name): data for name, data in parts.items()}
        output = io.BytesIO()
        with ZipFile(output, "w") as archive:
            archive.comment = self._zip.comment
            for member in self._zip.infolist():
                data = self._unpack(member)
                if new := changed.get(_key(member.filename)):
                    data = new.decode().encode("utf-16") if data.startswith(_UTF16) else new
                archive.writestr(copy(member), data)
            for name, data in parts.items():
                if name not in self:
                    archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
        return output.getvalue()

    def _unpack(self, member: ZipInfo) -> bytes:
        with _damage(), self._zip.open(member) as file:
            return file.read(member.file_size + 1)  # No more, whatever the stream holds.


def relationships_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def new_parser() -> expat.XMLParserType:
    """A parser that names an element "namespace name", and refuses to define entities."""

    def refuse(*_: object) -> None:
        raise KanwuError("declares an XML document type, which no Word file does")

    parser = expat.ParserCreate("utf-8", " ")
    parser.StartDoctypeDeclHandler = refuse
    parser.buffer_text = True
    return parser


def parse(parser: expat.XMLParserType, xml: bytes) -> None:
    try:
        parser.Parse(xml, True)
    except expat.ExpatError as error:
        raise KanwuError(f"is a damaged Word file: {error}") from error


def _key(name: str) -> str:
    return unquote(name).replace("\\", "/").lower()


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error) as error:
        raise KanwuError("is a damaged or truncated Word file") from error
