"""One self-contained page with each file's text, its marks and their reasons."""

from collections.abc import Iterable, Iterator
from html import escape

from kanwu.cli.reports.text import location
from kanwu.cli.review import Result
from kanwu.cli.terminal import emit, printable
from kanwu.formats.document import LINE_END
from kanwu.text.edit import OPAQUE

_HEAD = """<!DOCTYPE html>
<html lang="zh">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>勘误报告</title>
<style>
:root { color-scheme: light dark }
body { max-width: 48em; margin: 2em auto; padding: 0 1em; font: 17px/1.9 system-ui, sans-serif }
h2 { margin-top: 2em; border-bottom: 1px solid #8886; font-size: 1.15em; overflow-wrap: anywhere }
.text { white-space: pre-wrap; overflow-wrap: anywhere }
a { color: inherit; text-decoration: none }
del { background: #f443; text-decoration-color: #d22 }
ins { background: #2b54; text-decoration: none }
sup, small, .opaque { color: #888 }
:target { outline: 2px solid #f90; scroll-margin: 30vh }
</style>
<h1>勘误报告</h1>
"""


def report(results: Iterable[Result]) -> None:
    emit(_HEAD.encode())
    files = found = 0
    for result in results:
        if result.findings:
            emit("".join(_section(result, found)).encode())
        files += 1
        found += len(result.findings)
    emit(f"<p>共检查 {files} 个文件，提出 {found} 处建议。</p>\n</html>\n".encode())


def _section(result: Result, earlier: int) -> Iterator[str]:
    numbered = list(enumerate(result.findings, earlier + 1))
    yield f'<h2>{_text(result.name)}</h2>\n<ol start="{earlier + 1}">\n'
    for number, finding in numbered:
        edit = finding.in_prose
        where = location(result, finding).removeprefix(f"{result.name}:")
        yield (
            f'<li id="reason{number}"><a href="#mark{number}">{_text(edit.message)}'
            f" <small>{_text(where)} · {_text(edit.rule)}</small></a></li>\n"
        )
    yield '</ol>\n<div class="text">'
    text, done = result.document.text, 0
    for number, finding in numbered:
        edit = finding.in_prose
        yield (
            f'{_text(text[done : edit.start])}<a id="mark{number}" href="#reason{number}"'
            f' title="{escape(printable(edit.message))}"><del>{_text(edit.original)}</del>'
            f"<ins>{_text(edit.replacement)}</ins><sup>{number}</sup></a>"
        )
        done = edit.end
    yield f"{_text(text[done:])}</div>\n"


def _text(text: str) -> str:
    lines = "\n".join(map(printable, LINE_END.split(text)))
    return escape(lines).replace(OPAQUE, '<span class="opaque">[…]</span>')
