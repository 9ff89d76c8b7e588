"""Writes changes into Word's XML: plain, or tracked and with a comment."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from html import escape
from itertools import count
from typing import NamedTuple

from kanwu.errors import KanwuError
from kanwu.formats.word.package import Package, relationships_of
from kanwu.formats.word.story import Node

AUTHOR = "Kanwu"
MAX_COMMENTS = 30_000
"""Word does not open a file that has more than 32,767."""

_TRANSITIONAL = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments",
)
_STRICT = (
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
    "http://purl.oclc.org/ooxml/officeDocument/relationships/comments",
)
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_CONTENT_TYPES = "[Content_Types].xml"
_START_TAG = re.compile(rb"""<([^\s/>!?]+)(?:[^>"']|"[^"]*"|'[^']*')*+>""")
_ID = re.compile(rb"""(:id=["'])([0-9]{1,9})(?=["'])""")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Change(NamedTuple):
    """A change to one node's text, and the ids of the comments whose range it opens and closes."""

    start: int
    end: int
    text: str
    opens: int | None
    closes: int | None


class Reviser:
    def __init__(self, package: Package, tracked: bool) -> None:
        self._package, self._tracked = package, tracked
        main = package.xml(package.main)
        self._namespace, self._relation = _STRICT if _STRICT[0].encode() in main else _TRANSITIONAL
        self._comments: list[str] = []
        self._existing = package.related(package.main, "comments")
        self._room = MAX_COMMENTS - main.count(b"commentReference")
        parts = map(package.xml, {*package.stories, *self._existing})
        self._ids = count(
            1 + max((int(n) for xml in parts for _, n in _ID.findall(xml)), default=0)
        )
        self._signature = f'w:author="{AUTHOR}" w:date="{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"'

    def comment(self, message: str) -> int | None:
        """The id of a new comment, if changes are tracked."""
        if not (self._tracked and message and len(self._comments) < self._room):
            return None
        number = next(self._ids)
        self._comments.append(
            f'<w:comment xmlns:w="{self._namespace}" w:id="{number}" {self._signature}>'
            f"<w:p><w:r><w:annotationRef/></w:r><w:r>{_text('w:t', message)}</w:r></w:p>"
            "</w:comment>"
        )
        return number

    def revise(self, name: str, changes: Mapping[Node, Sequence[Change]]) -> bytes:
        """The part `name` with the changes made."""
        xml = self._package.xml(name)
        rewrite = self._track if self._tracked else self._accept
        pieces, done = [], 0
        for node in sorted(changes, key=lambda node: node.start):
            start, end, new = rewrite(xml, node, changes[node])
            pieces += [xml[done:start], new.encode()]
            done = end
        return b"".join([*pieces, xml[done:]])

    def _accept(self, xml: bytes, node: Node, changes: Sequence[Change]) -> tuple[int, int, str]:
        text = node.text
        for change in reversed(changes):
            text = text[: change.start] + change.text + text[change.end :]
        return node.start, xml.index(b">", node.close) + 1, _text(_tag(xml, node.start)[0], text)

    def _track(self, xml: bytes, node: Node, changes: Sequence[Change]) -> tuple[int, int, str]:
        """Closes the node's run before each change, and opens a copy of it afterwards."""
        start, end = node.start, xml.index(b">", node.close) + 1
        text_name = _tag(xml, start)[0]
        run_name, run_tag = _tag(xml, node.run.start)
        close_run = f"</{run_name}>"
        declare = "" if run_name == "w:r" else f' xmlns:w="{self._namespace}"'

        def open_run() -> str:
            return run_tag + self._renumbered(node.run.properties)

        def mark(name: str, content: str) -> str:
            attributes = f'{declare} w:id="{next(self._ids)}" {self._signature}'
            return f"<w:{name}{attributes}>{open_run()}{content}{close_run}</w:{name}>"

        def marks(change: Change) -> str:
            old, new = node.text[change.start : change.end], change.text
            result = mark("del", _text("w:delText", old)) if old else ""
            ours = mark("ins", _text("w:t", new)) if new else ""
            if change.opens is not None:
                result = f'<w:commentRangeStart{declare} w:id="{change.opens}"/>{result}'
            if change.closes is not None:
                ours += f'<w:commentRangeEnd{declare} w:id="{change.closes}"/>'
                ours += f'<w:r{declare}><w:commentReference w:id="{change.closes}"/></w:r>'
            if ours and node.run.insertion is not None:
                # Ours stands between two halves of the other author's insertion, not inside it.
                name, tag = _tag(xml, node.run.insertion)
                ours = f"</{name}>{ours}{self._renumbered(tag.encode())}"
            return result + ours

        # No run is left empty: one that would be is taken into the span that is replaced.
        first = xml[node.run.start : start] == run_tag.encode() + node.run.properties
        last = xml.startswith(close_run.encode(), end)
        if first and changes[0].start == 0:
            start, pieces = node.run.start, []
        else:
            pieces = [_text(text_name, node.text[: changes[0].start]), close_run]
        for change, following in zip(changes, [*changes[1:], None], strict=True):
            kept = _text(text_name, node.text[change.end : following.start if following else None])
            pieces.append(marks(change))
            if following and kept:
                pieces += [open_run(), kept, close_run]
        if last and not kept:
            end += len(close_run)
        else:
            pieces += [open_run(), kept]
        return start, end, "".join(pieces)

    def _renumbered(self, xml: bytes) -> str:
        """A copy of `xml` in which each revision has an id of its own."""
        return _ID.sub(lambda match: b"%s%d" % (match[1], next(self._ids)), xml).decode()

    def comment_parts(self) -> dict[str, bytes]:
        """The parts that change, or are new, for the comments."""
        package, comments = self._package, "".join(self._comments)
        if not comments:
            return {}
        if self._existing:
            return {self._existing[0]: _append(package.xml(self._existing[0]), comments)}
        folder, file = posixpath.dirname(package.main), "comments.xml"
        while posixpath.join(folder, file) in package:
            file = f"kanwu-{file}"
        name, rels = posixpath.join(folder, file), relationships_of(package.main)
        schemas = "http://schemas.openxmlformats.org/package/2006"
        head = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
        no_rels = f'{head}<Relationships xmlns="{schemas}/relationships"/>'.encode()
        return {
            name: _append(f'{head}<w:comments xmlns:w="{self._namespace}"/>'.encode(), comments),
            rels: _append(
                package.xml(rels) if rels in package else no_rels,
                f'<{{prefix}}Relationship Id="rIdKanwu{next(self._ids)}" Type="{self._relation}"'
                f' Target="{file}"/>',
            ),
            _CONTENT_TYPES: _append(
                package.xml(_CONTENT_TYPES),
                f'<{{prefix}}Override PartName="/{escape(name)}" ContentType="{_COMMENTS_TYPE}"/>',
            ),
        }


def _tag(xml: bytes, start: int) -> tuple[str, str]:
    """The name and the whole of the first start tag at or after `start`."""
    match = _START_TAG.search(xml, start)
    if not match:
        raise KanwuError("is a damaged Word file: a part is empty")
    return match[1].decode(), match[0].decode()


def _text(name: str, text: str) -> str:
    content = escape(_NOT_XML.sub("", text), quote=False).replace("\r", "&#13;")
    return f'<{name} xml:space="preserve">{content}</{name}>' if content else ""


def _append(xml: bytes, children: str) -> bytes:
    """`xml` with `children` last in its root. A leading <{prefix} takes the root's own prefix."""
    name, tag = _tag(xml, 0)
    if children.startswith("<{prefix}"):
        children = children.replace("{prefix}", name[: name.find(":") + 1], 1)
    if tag.endswith("/>"):
        return xml.replace(tag.encode(), f"{tag[:-2]}>{children}</{name}>".encode(), 1)
    at = xml.rindex(f"</{name}".encode())
    return xml[:at] + children.encode() + xml[at:]
