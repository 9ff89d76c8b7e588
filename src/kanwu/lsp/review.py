"""The findings in one version of a document, as diagnostics and code actions."""

from collections.abc import Callable, Iterable, Iterator

from lsprotocol import types

from kanwu.checker.editing import read_buffer, visible_forms, word_to_allow
from kanwu.formats.document import Finding
from kanwu.lsp.buffer import Buffer
from kanwu.text.edit import Edit

ALLOW_COMMAND = "kanwu.allow"
FIX_ALL = "source.fixAll.kanwu"

_MOST_OFFERED = 20
"""A selection may hold any number of findings, and a menu may not."""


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
            if not finding.obstacle:
                edit = self._edit([finding], versioned)
                title = _title(finding.in_prose)
                yield types.CodeAction(title, kind, [diagnostic], is_preferred=True, edit=edit)
            if word := word_to_allow(self._document.text, finding.in_prose):
                title = f"将“{word}”加入词典"
                command = types.Command(title, ALLOW_COMMAND, arguments=[uri, word])
                yield types.CodeAction(title, kind, [diagnostic], command=command)
        if touched and len(self._findings) > 1:
            yield from self.fix_all(kind, versioned)

    def fix_all(self, kind: str, versioned: bool) -> Iterator[types.CodeAction]:
        if possible := [finding for finding in self._findings if not finding.obstacle]:
            edit = self._edit(possible, versioned)
            yield types.CodeAction(f"全部改正（{len(possible)} 处）", kind, edit=edit)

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


def _title(edit: Edit) -> str:
    if edit.original and edit.replacement:
        return f"将“{edit.original}”改为“{edit.replacement}”"
    return f"删去“{edit.original}”" if edit.original else f"补上“{edit.replacement}”"
