"""URL-encoded queries and forms."""

import re
from binascii import unhexlify

from starlette.exceptions import HTTPException

_MOST_FIELDS = 20_000
_ESCAPES = re.compile(rb"(?:%[0-9A-Fa-f][0-9A-Fa-f]){1,1000}")


def fields(encoded: bytes) -> dict[str, list[str]]:
    """The values of each name."""
    if encoded.count(b"&") >= _MOST_FIELDS:
        raise HTTPException(413, f"the request has over {_MOST_FIELDS:,} parameters")
    found: dict[str, list[str]] = {}
    for field in filter(None, encoded.split(b"&")):
        name, _, value = field.partition(b"=")
        found.setdefault(_unquote(name), []).append(_unquote(value))
    return found


def _unquote(encoded: bytes) -> str:
    """urllib goes byte by byte, and holds up every other thread for seconds on a long text."""
    spaced = encoded.replace(b"+", b" ")
    return _ESCAPES.sub(lambda run: unhexlify(run[0].replace(b"%", b"")), spaced).decode()
