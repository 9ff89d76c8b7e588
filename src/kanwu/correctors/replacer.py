"""Applies the user's own replacements."""

import re
from collections.abc import Iterator, Sequence

from kanwu.correctors.replacements import Replacement
from kanwu.correctors.search import Search
from kanwu.text.edit import OPAQUE, Edit
from kanwu.text.words import words

RULE = "custom.replace"

_LATIN_JOINT = re.compile("[A-Za-z0-9_]{2}")
_UNEDITABLE = re.compile(f"[\n\r\v\f\x85\u2028\u2029{OPAQUE}]")
_CONTEXT = 4


class Replacer:
    """Of two replacements for one text, the later holds."""

    def __init__(self, replacements: Sequence[Replacement]) -> None:
        self._plain = {each.text: each for each in replacements if each.text}
        self._search = Search(self._plain)
        self._patterns = [
            (re.compile(each.pattern, re.MULTILINE), each) for each in replacements if each.pattern
        ]

    def results(self) -> set[str]:
        """What the replacements write, where that does not depend on the match."""
        fixed = {each.to for _, each in self._patterns if "\\" not in each.to}
        return fixed.union(each.to for each in self._plain.values()) - {""}

    def edits(self, text: str) -> Iterator[Edit]:
        """In no order, and perhaps overlapping."""
        for start, end, new, message in self._matches(text):
            old = text[start:end]
            if old != new and not _UNEDITABLE.search(old + new):
                advice = (
                    f"“{old}”应为“{new}”"
                    if old and new
                    else f"应{'删去' if old else '加上'}“{old}{new}”"
                )
                yield Edit(
                    start, end, old, new, "custom", 1.0, RULE, message or f"{advice}：自定义替换"
                )

    def _matches(self, text: str) -> Iterator[tuple[int, int, str, str]]:
        for start, end, old in self._search.hits(text):
            each = self._plain[old]
            if not (_is_done(text, start, old, each.to) or _is_chance(text, start, end)):
                yield start, end, each.to, each.message
        for pattern, each in self._patterns:
            for match in pattern.finditer(text):
                yield *match.span(), match.expand(each.to), each.message


def _is_done(text: str, start: int, old: str, new: str) -> bool:
    """Whether `old` stands here as a part of `new`, as 北大 does in 北大医院."""
    return old in new and new in text[max(start + len(old) - len(new), 0) : start + len(new)]


def _is_chance(text: str, start: int, end: int) -> bool:
    """Whether the match is part of a Latin word, or the halves of two words (刊登陆续)."""
    if any(at and _LATIN_JOINT.match(text, at - 1) for at in (start, end)):
        return True
    if end - start != 2:
        return False
    first = max(start - _CONTEXT, 0)
    edges = {first + word.end for word in words(text[first : end + _CONTEXT])} | {0}
    return start + 1 in edges and edges.isdisjoint((start, end))
