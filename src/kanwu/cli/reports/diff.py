"""A unified diff in each file's own bytes, for `git apply` or `patch -p1`."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from kanwu.cli.review import Result
from kanwu.cli.terminal import emit

_CONTEXT = 3


def report(results: Iterable[Result]) -> None:
    for name, document, findings in results:
        corrected = document.corrected(findings)
        if corrected != document.data:
            path = os.fsencode(Path(os.path.relpath(os.path.realpath(name))).as_posix())
            head = b"--- %s\n+++ %s\n" % (_quoted(b"a/" + path), _quoted(b"b/" + path))
            old, new = (io.BytesIO(data).readlines() for data in (document.data, corrected))
            emit(head + b"".join(_hunks(old, new)))


def _hunks(old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    """No edit adds or removes a line, so lines are compared in pairs, in linear time."""
    if len(old) != len(new):  # In UTF-16, half of a character may look like a line end.
        yield b"@@ -1,%d +1,%d @@\n" % (len(old), len(new))
        yield from (*_marked(b"-", old), *_marked(b"+", new))
        return
    changed = {at for at in range(len(old)) if old[at] != new[at]}
    shown = {near for at in changed for near in range(at - _CONTEXT, at + _CONTEXT + 1)}
    for is_shown, group in groupby(range(len(old)), shown.__contains__):
        if is_shown:
            hunk = list(group)
            yield b"@@ -%d,%d +%d,%d @@\n" % ((hunk[0] + 1, len(hunk)) * 2)
            for is_changed, run in groupby(hunk, changed.__contains__):
                lines = list(run)
                yield from _marked(b"-" if is_changed else b" ", (old[at] for at in lines))
                yield from _marked(b"+", (new[at] for at in lines if is_changed))


def _marked(mark: bytes, lines: Iterable[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield mark + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")


def _quoted(path: bytes) -> bytes:
    escaped = re.sub(rb'[\x00-\x1f"\\\x7f]', lambda match: b"\\%03o" % ord(match[0]), path)
    return b'"%s"' % escaped if escaped != path else path + b"\t" * (b" " in path)
