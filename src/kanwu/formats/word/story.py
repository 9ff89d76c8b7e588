"""Finds the text in one XML part of a Word file, and the bytes that hold it."""

from dataclasses import dataclass, field
from functools import lru_cache

from kanwu.errors import KanwuError
from kanwu.formats.word.package import new_parser, parse
from kanwu.text.edit import OPAQUE

MAX_DEPTH = 1000

_PREFIXES = {
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main": "",
    "http://purl.oclc.org/ooxml/wordprocessingml/main": "",
    "http://schemas.openxmlformats.org/officeDocument/2006/math": "m:",
    "http://purl.oclc.org/ooxml/officeDocument/math": "m:",
    "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing": "wp:",
    "http://purl.oclc.org/ooxml/drawingml/wordprocessingDrawing": "wp:",
    "http://schemas.openxmlformats.org/markup-compatibility/2006": "mc:",
}
_STAND_INS = {
    "tab": "\t",
    "ptab": "\t",
    "br": "\n",
    "cr": "\n",
    "noBreakHyphen": "-",
    "sym": OPAQUE,
    "object": OPAQUE,
    "wp:inline": OPAQUE,
    "m:oMath": OPAQUE,
}
_UNREAD = {"pPr", "rPrChange", "del", "moveFrom", "rt", "m:oMath"}
_TYPED_FIELDS = ("HYPERLINK", "FORMTEXT")
"""Word writes the result of any other field anew, so an edit to it would not last."""
_LONG_FIELDS = ("TOC", "TOA", "INDEX", "BIBLIOGRAPHY", "ADDIN")


@dataclass(slots=True)
class Run:
    """Byte offsets of a run's start tag and, if it lies in a tracked insertion, of that one's."""

    start: int
    insertion: int | None
    properties: bytes = b""
    hidden: bool = False


@dataclass(eq=False, slots=True)
class Node:
    """A w:t element, which starts at the byte `start`, with its end tag at `close`."""

    run: Run
    start: int
    in_box: bool
    text: str = ""
    close: int = 0
    twins: tuple[Node, ...] = ()
    """The same text in the copy of a text box that is kept for older programs."""


@dataclass(slots=True)
class _Alternatives:
    choice: int
    fallback: int | None = None
    """Where each starts in the list of all nodes."""


@dataclass(slots=True)
class _Paragraph:
    number: int
    nodes: list[Node | str] = field(default_factory=list)


class Story:
    def __init__(self, xml: bytes) -> None:
        self.paragraphs: list[tuple[int, list[Node | str]]] = []
        """Each paragraph that has text, with its number. A string is a stand-in."""
        self._xml = xml
        self._open: list[tuple[str, int]] = [("", 0)]
        self._unread = self._fallbacks = self._count = 0
        self._paragraphs: list[_Paragraph] = []
        self._runs: list[Run] = []
        self._nodes: list[Node] = []
        self._alternatives: list[_Alternatives] = []
        self._fields: list[str] = []
        self._characters: list[str] = []
        self._parser = new_parser()
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._characters.append
        parse(self._parser, xml)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name, at = _name(tag), self._parser.CurrentByteIndex
        parent, parent_at = self._open[-1]
        self._open.append((name, at))
        self._characters.clear()
        if len(self._open) > MAX_DEPTH:
            raise KanwuError(f"is nested more than {MAX_DEPTH} levels deep")
        if name in _STAND_INS and not (self._unread or self._fallbacks):
            self._add(_STAND_INS[name])
        if self._unread or name in _UNREAD:
            self._unread += 1
        elif name == "r":
            self._runs.append(Run(at, parent_at if parent in ("ins", "moveTo") else None))
        elif name == "p":
            self._count += not self._fallbacks
            self._paragraphs.append(_Paragraph(self._count))
        elif name == "vanish" and self._runs:
            self._runs[-1].hidden = _value(attributes, "val") not in ("0", "false", "off")
        elif name == "fldSimple" or _is_field_mark(name, attributes, "begin"):
            self._fields.append(_value(attributes, "instr"))
        elif _is_field_mark(name, attributes, "end"):
            self._end_field()
        elif name == "mc:AlternateContent":
            self._alternatives.append(_Alternatives(len(self._nodes)))
        elif name == "mc:Fallback" and self._alternatives:
            self._alternatives[-1].fallback = len(self._nodes)
            self._fallbacks += 1

    def _end(self, tag: str) -> None:
        name, start = self._open.pop()
        if self._unread:
            self._unread -= 1
        elif name == "t":
            self._end_text(start)
        elif name == "rPr" and self._open[-1][0] == "r":
            close = self._parser.CurrentByteIndex
            if self._xml.count(b"<", start, close) > 1:  # It has properties, so an end tag too.
                self._runs[-1].properties = self._xml[start : self._xml.index(b">", close) + 1]
        elif name == "r":
            self._runs.pop()
        elif name == "p":
            self._end_paragraph()
        elif name == "instrText" and self._fields:
            self._fields[-1] = (self._fields[-1] + "".join(self._characters)).lstrip()[:20]
        elif name == "fldSimple":
            self._end_field()
        elif name == "mc:AlternateContent":
            self._end_alternatives()

    def _end_paragraph(self) -> None:
        paragraph = self._paragraphs.pop()
        if paragraph.nodes and not self._fallbacks:
            self.paragraphs.append((paragraph.number, paragraph.nodes))
        # A field that has lost its end must not hide the rest of the document.
        while self._fields and not self._fields[-1].upper().startswith(_LONG_FIELDS):
            self._fields.pop()

    def _end_text(self, start: int) -> None:
        text = "".join(self._characters)
        if not text or not self._runs or self._runs[-1].hidden:
            return
        if self._open[-1][0] != "r":  # An emoji, which Word saves among alternatives.
            self._add(text)
        elif all(map(_is_typed, self._fields)):
            in_box = len(self._paragraphs) > 1
            node = Node(self._runs[-1], start, in_box, text, self._parser.CurrentByteIndex)
            self._nodes.append(node)
            self._add(node)

    def _end_field(self) -> None:
        if self._fields and not _is_typed(self._fields.pop()):
            self._add(OPAQUE)

    def _end_alternatives(self) -> None:
        alternatives = self._alternatives.pop()
        if alternatives.fallback is None:
            return
        self._fallbacks -= 1
        chosen = self._nodes[alternatives.choice : alternatives.fallback]
        copies = self._nodes[alternatives.fallback :]
        del self._nodes[alternatives.fallback :]
        if [node.text for node in chosen] == [node.text for node in copies]:
            for node, copy in zip(chosen, copies, strict=True):
                node.twins += (copy, *copy.twins)

    def _add(self, node: Node | str) -> None:
        if self._paragraphs:
            self._paragraphs[-1].nodes.append(node)


@lru_cache(1024)
def _name(tag: str) -> str:
    namespace, _, name = tag.rpartition(" ")
    return _PREFIXES.get(namespace, "?:") + name


def _value(attributes: dict[str, str], name: str) -> str:
    return next((value for key, value in attributes.items() if _name(key) == name), "")


def _is_field_mark(name: str, attributes: dict[str, str], kind: str) -> bool:
    return name == "fldChar" and _value(attributes, "fldCharType") == kind


def _is_typed(instruction: str) -> bool:
    return instruction.lstrip().upper().startswith(_TYPED_FIELDS)
