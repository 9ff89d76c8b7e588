"""Reads the prose of users' own documents. This needs no torch."""

import io
import lzma
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from kanwu import formats
from kanwu.errors import KanwuError

STDIN = Path("-")
_BLOCK = 1 << 16
_LINE_BREAK = re.compile(r"[^\S\r\n]*[\r\n]\s*")


def prose(path: Path) -> Iterator[str]:
    """The text of a file in any supported format. Standard input and `.xz` are streamed."""
    try:
        if path == STDIN or path.suffix == ".xz":
            with (
                sys.stdin.buffer if path == STDIN else lzma.LZMAFile(path) as stream,
                io.TextIOWrapper(stream, "utf-8-sig") as text,
            ):
                while lines := text.readlines(_BLOCK):
                    yield "".join(lines)
        else:
            yield formats.read(path.read_bytes(), path.name).text
    except UnicodeError as error:
        raise KanwuError(f"{path}: streamed text must be in UTF-8") from error
    except (KanwuError, lzma.LZMAError, EOFError) as error:
        raise KanwuError(f"{path}: {error}") from error


def unwrapped(sentence: str) -> str:
    """`sentence` on one line."""
    return _LINE_BREAK.sub("", sentence.strip())
