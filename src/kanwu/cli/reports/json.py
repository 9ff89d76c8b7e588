"""One JSON object a line: the place and the fields of the edit."""

import json
from collections.abc import Iterable
from dataclasses import asdict

from kanwu.cli.review import Result
from kanwu.cli.terminal import UNSAFE, emit


def report(results: Iterable[Result]) -> None:
    for name, document, findings in results:
        lines = []
        for edit in (finding.in_source for finding in findings):
            place = {k: v for k, v in document.place(edit.start)._asdict().items() if v}
            lines.append(json_line({"path": name, **place, **asdict(edit)}))
        emit(b"".join(lines))


def json_line(value: object) -> bytes:
    text = json.dumps(value, ensure_ascii=False)
    return UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text).encode() + b"\n"
