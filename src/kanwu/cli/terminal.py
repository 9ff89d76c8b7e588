"""Writing users' text to a terminal, so that it stays text."""

import re
import sys

# Control characters, marks that reorder a line, and the stand-ins for a file name's bad bytes.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` on one line, with nothing that a terminal would act on."""
    return _UNSAFE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def complain(error: Exception, name: str | None = None) -> None:
    """Print an error as one line on standard error, after the name of the file at fault."""
    cause = str(error)
    if isinstance(error, OSError) and error.strerror:
        name, cause = name or error.filename, error.strerror
    print(printable(f"kanwu: {name}: {cause}" if name else f"kanwu: {cause}"), file=sys.stderr)
