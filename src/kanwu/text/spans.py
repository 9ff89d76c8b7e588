"""Stretches of plain text that are not prose: URLs, e-mail addresses, paths and code."""

import re

from kanwu.text.chars import HAN

Span = tuple[int, int]

_URL_CHAR = r"[!#-&*+\-./0-9:=?@A-Z_a-z~]"
# Chinese belongs to a URL where it follows a delimiter (/帮助, ?q=中文), not a letter (.com了解).
_URL = (
    r"(?:[A-Za-z][A-Za-z0-9+]{1,15}://|www\.|(?:[A-Za-z0-9-]{1,63}\.){1,4}[a-z]{2,6}/)"
    rf"(?:{_URL_CHAR}|[,;](?={_URL_CHAR})|(?<=[/=#_&+.-])[{HAN}]+|(?<=[0-9A-Za-z])[{HAN}]+(?=[/&#]))*"
)
_EMAIL = r"[A-Za-z0-9][A-Za-z0-9._+-]{0,63}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
_PATH = (
    r"[A-Za-z]:(?:\\[\w .-]{1,80}(?=\\))*\\(?:[\w-]{1,80}\.[A-Za-z0-9]{1,5}|[A-Za-z0-9_-]*)"
    r"|(?<![0-9/])(?:~|\.{1,2})?/[A-Za-z.][\w.-]{0,80}/(?:[\w.-]{1,80}/)*"
    r"(?:[\w-]{1,80}\.[A-Za-z0-9]{1,5}|[A-Za-z0-9_-]*)"
)
_CODE = r"`[^`\r\n]{1,200}`"

UNTOUCHABLE = re.compile(f"(?:(?<![A-Za-z0-9])(?:{_URL}|{_EMAIL}|{_PATH})|{_CODE})")


def untouchable(text: str) -> list[Span]:
    """The sorted spans of `text` that no model or rule may edit."""
    return [match.span() for match in UNTOUCHABLE.finditer(text)]
