"""Finds any of many words in a text, in time that does not grow with their number."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from ahocorasick_rs import AhoCorasick, Implementation

from kanwu.text.chars import encodable

_WRAP = re.compile(r"(?<=[^\x00-\x7f])[ \t]*(?:\r\n?|\n)[ \t]*(?=[^\x00-\x7f])")


class Search:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = list(words)
        self._automaton = AhoCorasick(
            map(encodable, self._words),
            store_patterns=False,
            implementation=Implementation.NoncontiguousNFA,
        )

    def hits(self, text: str) -> list[tuple[int, int, str]]:
        """The start, end and word of every occurrence, overlapping ones too."""
        if not self._words:
            return []
        found = self._automaton.find_matches_as_indexes(encodable(text), overlapping=True)
        return [(start, end, self._words[index]) for index, start, end in found]

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The sorted spans of every occurrence, also of one that is wrapped over two lines."""
        if not self._words:
            return []
        joints, shifts = [], [0]
        for wrap in _WRAP.finditer(text):
            joints.append(wrap.start() - shifts[-1])
            shifts.append(shifts[-1] + len(wrap[0]))
        return sorted(
            (start + shifts[bisect_right(joints, start)], end + shifts[bisect_left(joints, end)])
            for start, end, _ in self.hits(_WRAP.sub("", text))
        )
