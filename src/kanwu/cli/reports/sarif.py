"""SARIF 2.1.0, for code scanning services and editors."""

import os
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from kanwu.cli.reports.json import json_line
from kanwu.cli.reports.text import location
from kanwu.cli.review import Result
from kanwu.cli.terminal import emit
from kanwu.formats.document import Finding
from kanwu.formats.plain import PlainText

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def report(results: Iterable[Result]) -> None:
    found = [_result(result, finding) for result in results for finding in result.findings]
    rules = [{"id": rule} for rule in sorted({each["ruleId"] for each in found})]
    run = {
        "tool": {"driver": {"name": "Kanwu", "version": version("kanwu"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": found,
    }
    emit(json_line({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}))


def _result(result: Result, finding: Finding) -> dict[str, Any]:
    edit, path = finding.in_source, Path(result.name)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    physical: dict[str, Any] = {"artifactLocation": {"uri": uri}}
    entry: dict[str, Any] = {
        "ruleId": edit.rule,
        "level": "warning",
        "message": _message(edit.message),
        "locations": [{"physicalLocation": physical}],
        "properties": {"kind": edit.kind, "confidence": edit.confidence},
    }
    if not isinstance(result.document, PlainText):
        entry["locations"][0]["message"] = _message(location(result, finding))
        return entry
    start, end = result.document.place(edit.start), result.document.place(edit.end)
    physical["region"] = region = {
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end.line,
        "endColumn": end.column,
    }
    if not finding.obstacle:
        replacement = {"deletedRegion": region, "insertedContent": {"text": edit.replacement}}
        change = {"artifactLocation": {"uri": uri}, "replacements": [replacement]}
        entry["fixes"] = [{"artifactChanges": [change]}]
    return entry


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, braces would make a placeholder and brackets a link."""
    escapes = {"{": "{{", "}": "}}", "[": r"\[", "]": r"\]"}
    return {"text": text.translate(str.maketrans(escapes))}
