"""URL-encoded queries and forms."""

import re
from urllib.parse import unquote_to_bytes

from starlette.exceptions import HTTPException

_MOST_FIELDS = 20_000
_PIECE = re.compile(rb".{1,30000}[^%]*", re.DOTALL)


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
    """In pieces: a long text in one call would hold up every other thread for seconds."""
    return b"".join(map(unquote_to_bytes, _PIECE.findall(encoded.replace(b"+", b" ")))).decode()
