"""The user's own replacements, plain or by pattern."""

import re

import msgspec

from kanwu.errors import KanwuError


class Replacement(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """Write `to` for `text`, or for each match of the regular expression `pattern`."""

    text: str = ""
    pattern: str = ""
    to: str
    message: str = ""

    def __post_init__(self) -> None:
        if bool(self.text) == bool(self.pattern):
            raise KanwuError("a replacement needs either text or pattern")
        if "\n" in self.to or "\r" in self.to:
            raise KanwuError(f"a replacement cannot hold a line break: {self.to!r}")
        if self.pattern:
            try:
                re.sub(self.pattern, self.to, "")
            except (re.error, IndexError, OverflowError, RecursionError) as error:
                raise KanwuError(f"cannot replace {self.pattern!r}: {error}") from error
