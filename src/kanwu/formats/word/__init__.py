"""Word (.docx). Parts are changed by splicing their bytes, so that all else stays as it was."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from kanwu.formats.document import Document, Finding, Place
from kanwu.formats.word.package import Package
from kanwu.formats.word.revisions import Change, Reviser
from kanwu.formats.word.story import Node, Story


class Word(Document):
    tracks_changes = True

    def __init__(self, data: bytes, fields: Sequence[str] = ()) -> None:
        super().__init__(data)
        self._package = Package(data)
        self._nodes: list[tuple[str, int, Node]] = []
        """For each editable piece of the prose: its part, its offset and its element."""
        self._paragraphs: list[tuple[int, int, str]] = []
        for name in self._package.stories:
            self._read(name)
        self.source = self.text

    def _read(self, name: str) -> None:
        part = PurePosixPath(name).stem
        for number, nodes in Story(self._package.xml(name)).paragraphs:
            self.prose.end_paragraph()
            for node in nodes:
                if isinstance(node, str):
                    self.prose.stand_in(node)
                else:
                    self.prose.add(node.text)
                    self._nodes.append((name, self.prose.size - len(node.text), node))
            length = sum(len(node if isinstance(node, str) else node.text) for node in nodes)
            self._paragraphs.append((self.prose.size - length, number, part))

    def place(self, offset: int) -> Place:
        at = bisect_right(self._paragraphs, offset, key=lambda paragraph: paragraph[0])
        start, number, part = self._paragraphs[at - 1]
        return Place(number, offset - start + 1, part=part)

    def _write(self, findings: Sequence[Finding], tracked: bool) -> bytes:
        reviser = Reviser(self._package, tracked)
        changes: dict[str, dict[Node, list[Change]]] = defaultdict(lambda: defaultdict(list))
        for finding in findings:
            name, _, first = self._nodes[finding.splices[0].piece]
            # Word ignores a comment's range outside the body, and LibreOffice does not open a
            # file that has one in a footnote.
            in_body = name == self._package.main and not first.in_box
            comment = reviser.comment(finding.in_prose.message) if in_body else None
            for splice in finding.splices:
                _, origin, node = self._nodes[splice.piece]
                change = Change(
                    splice.start - origin,
                    splice.end - origin,
                    splice.text,
                    opens=comment if splice is finding.splices[0] else None,
                    closes=comment if splice is finding.splices[-1] else None,
                )
                for copy in (node, *node.twins):
                    changes[name][copy].append(change)
        parts = {name: reviser.revise(name, nodes) for name, nodes in changes.items()}
        return self._package.with_parts(parts | reviser.comment_parts())
