"""Writing users' text to a terminal, so that it stays text."""

import os
import re
import sys
from typing import TextIO

UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""Control characters, marks that reorder a line, and the stand-ins for a file name's bad bytes."""


def printable(text: str) -> str:
    """`text` on one line, with nothing that a terminal would act on."""
    return UNSAFE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def emit(data: bytes, encoding: str = "utf-8") -> None:
    """Write to standard output: the exact bytes, but harmless text if that is a terminal."""
    if sys.stdout.isatty():
        text = data.decode(encoding, "replace").replace("\r\n", "\n")
        text = re.sub("[^\t\n]+", lambda match: printable(match[0]), text)
        data = text.encode(sys.stdout.encoding, "replace")
    write(data)


def write(data: bytes) -> None:
    view = memoryview(data)
    while view:  # Unbuffered output may take only a part.
        view = view[sys.stdout.buffer.write(view) :]
    sys.stdout.buffer.flush()


def tell(message: str) -> None:
    """Print one line on standard error."""
    print(printable(message), file=sys.stderr)


def complain(error: Exception, name: str | None = None) -> None:
    """Print an error as one line on standard error, after the name of the file at fault."""
    cause = str(error)
    if isinstance(error, OSError) and error.strerror:
        name, cause = name or error.filename, error.strerror
    tell(f"kanwu: {name}: {cause}" if name else f"kanwu: {cause}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
