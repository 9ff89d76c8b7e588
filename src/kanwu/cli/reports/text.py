"""The report for people: the place, the reason, and the context with the error marked."""

import sys
from collections.abc import Iterable

from rich.cells import cell_len

from kanwu.cli.review import Result
from kanwu.cli.terminal import has_colour, printable, write
from kanwu.formats.document import LINE_END, Finding
from kanwu.text.edit import OPAQUE

_CONTEXT = 16
_BOLD, _DIM, _RED, _GREEN = "1", "2", "1;31", "1;32"


def report(results: Iterable[Result]) -> None:
    colour = has_colour(sys.stdout)
    encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
    for result in results:
        text = "".join(f"{describe(result, finding, colour)}\n" for finding in result.findings)
        write(text.encode(encoding, "replace"))


def location(result: Result, finding: Finding) -> str:
    line, column, page, part = result.document.place(finding.in_source.start)
    if page:
        return f"{result.name}: page {page}, line {line}, column {column}"
    if part:
        within = "" if part == "document" else f"{part}, "
        return f"{result.name}: {within}paragraph {line}, column {column}"
    return f"{result.name}:{line}:{column}"


def describe(result: Result, finding: Finding, colour: bool) -> str:
    def paint(text: str, style: str) -> str:
        return f"\x1b[{style}m{printable(text)}\x1b[m" if colour else printable(text)

    text, edit = result.document.text, finding.in_prose
    before = LINE_END.split(text[max(0, edit.start - _CONTEXT - 1) : edit.start])[-1]
    after = LINE_END.split(text[edit.end : edit.end + _CONTEXT + 1])[0]
    before = _shown("..." + before[1:] if len(before) > _CONTEXT else before).lstrip()
    after = _shown(after[:-1] + "..." if len(after) > _CONTEXT else after).rstrip()
    marks = "^" * max(1, cell_len(printable(edit.original)))
    suggestion = (edit.replacement or "(delete)") if edit.original else f"+{edit.replacement}"
    return (
        f"{paint(location(result, finding) + ':', _BOLD)} {printable(edit.message)}"
        f" {paint(f'[{edit.rule}]', _DIM)}\n"
        f"    {before}{paint(edit.original, _RED)}{after}\n"
        f"    {' ' * cell_len(before)}{paint(marks, _RED)} {paint(suggestion, _GREEN)}\n"
    )


def _shown(text: str) -> str:
    return printable(text).replace(OPAQUE, "[..]")
