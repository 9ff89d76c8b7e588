"""Workflow commands, which GitHub Actions shows as annotations on a pull request."""

from collections.abc import Iterable
from pathlib import Path

from kanwu.cli.reports.text import location
from kanwu.cli.review import Result
from kanwu.cli.terminal import emit, printable
from kanwu.formats.document import Finding
from kanwu.formats.plain import PlainText


def report(results: Iterable[Result]) -> None:
    for result in results:
        emit("".join(_annotation(result, finding) for finding in result.findings).encode())


def _annotation(result: Result, finding: Finding) -> str:
    edit, document = finding.in_source, result.document
    properties: dict[str, object] = {"file": Path(result.name).as_posix()}
    if isinstance(document, PlainText):
        first, last = document.place(edit.start), document.place(max(edit.start, edit.end - 1))
        properties |= {"line": first.line, "col": first.column, "endLine": last.line}
        if first.line == last.line:
            properties["endColumn"] = last.column
    properties["title"] = f"Kanwu ({edit.rule})"
    head = ",".join(
        f"{key}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    return f"::warning {head}::{_escape(f'{location(result, finding)}: {edit.message}')}\n"


def _escape(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
