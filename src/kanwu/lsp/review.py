"""The findings in one version of a document, as diagnostics and code actions."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lsprotocol import types

from kanwu.checker.editing import is_english, read_buffer, visible_forms, word_to_allow
from kanwu.formats.document import Finding
from kanwu.lsp.buffer import Buffer
from kanwu.text.edit import Edit

ALLOW_COMMAND = "kanwu.allow"
FIX_ALL = "source.fixAll.kanwu"

_MOST_OFFERED = 20
"""A selection may hold any number of findings, and a menu may not."""


class _Titles(NamedTuple):
    replace: str
    remove: str
    add: str
    allow: str
    fix_all: str


_CHINESE = _Titles("将“{}”改为“{}”", "删去“{}”", "补上“{}”", "将“{}”加入词典", "全部改正（{} 处）")
_ENGLISH = _Titles(
    "Change “{}” to “{}”", "Remove “{}”", "Add “{}”", "Add “{}” to the dictionary", "Fix all ({})"
)


class Review:
    def __init__(self, buffer: Buffer, check: Callable[[str], list[Edit]]) -> None:
        self._buffer, self._lines = buffer, buffer.lines()
        self._document = document = read_buffer(buffer.text, buffer.format)
        self._findings = document.findings(check(document.text))
        underlined = (
            next(visible_forms(buffer.text, f.in_source), f.in_source) for f in self._findings
        )
        self.diagnostics = [
            types.Diagnostic(
                range=where,
                message=edit.message,
                severity=types.DiagnosticSeverity.Information
                if edit.kind == "punctuation"
                else types.DiagnosticSeverity.Warning,
                code=edit.rule,
                source="kanwu",
            )
            for where, edit in self._placed(underlined)
        ]

    def quick_fixes(self, selected: types.Range, versioned: bool) -> Iterator[types.CodeAction]:
        """For each finding that `selected` touches, its edit and its word; then all the edits."""
        kind, uri = types.CodeActionKind.QuickFix, self._buffer.uri
        touched = [
            (finding, diagnostic)
            for finding, diagnostic in zip(self._findings, self.diagnostics, strict=True)
            if diagnostic.range.start <= selected.end and selected.start <= diagnostic.range.end
        ]
        for finding, diagnostic in touched[:_MOST_OFFERED]:
            titles = self._titles(finding)
            if not finding.obstacle:
                edit = self._edit([finding], versioned)
                title = _title(finding.in_prose, titles)
                yield types.CodeAction(title, kind, [diagnostic], is_preferred=True, edit=edit)
            if word := word_to_allow(self._document.text, finding.in_prose):
                title = titles.allow.format(word)
                command = types.Command(title, ALLOW_COMMAND, arguments=[uri, word])
                yield types.CodeAction(title, kind, [diagnostic], command=command)
        if touched and len(self._findings) > 1:
            yield from self.fix_all(kind, versioned)

    def fix_all(self, kind: str, versioned: bool) -> Iterator[types.CodeAction]:
        if possible := [finding for finding in self._findings if not finding.obstacle]:
            edit = self._edit(possible, versioned)
            title = self._titles(possible[0]).fix_all.format(len(possible))
            yield types.CodeAction(title, kind, edit=edit)

    def _titles(self, finding: Finding) -> _Titles:
        return _ENGLISH if is_english(self._document.text, finding.in_prose) else _CHINESE

    def _edit(self, findings: list[Finding], versioned: bool) -> types.WorkspaceEdit:
        """With a version, the editor refuses the edit if the text has changed since."""
        placed = self._placed(finding.in_source for finding in findings)
        edits = [types.TextEdit(where, edit.replacement) for where, edit in placed]
        uri, version = self._buffer.uri, self._buffer.version
        if not versioned:
            return types.WorkspaceEdit(changes={uri: edits})
        document = types.OptionalVersionedTextDocumentIdentifier(uri, version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])

    def _placed(self, edits: Iterable[Edit]) -> Iterator[tuple[types.Range, Edit]]:
        edits = list(edits)
        return zip(self._lines.ranges((e.start, e.end) for e in edits), edits, strict=True)


def _title(edit: Edit, titles: _Titles) -> str:
    old, new = (" ".join(text.split()) or text for text in (edit.original, edit.replacement))
    if old and new:
        return titles.replace.format(old, new)
    return titles.remove.format(old) if old else titles.add.format(new)
