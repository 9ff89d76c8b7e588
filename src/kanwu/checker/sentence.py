"""A passage as models read it, and their changes as edits to the caller's text."""

import unicodedata
from collections.abc import Iterator

from kanwu.correctors import messages
from kanwu.correctors.corrector import Change, apply_changes
from kanwu.text import script
from kanwu.text.chars import is_han
from kanwu.text.edit import Edit
from kanwu.text.sentences import Passage
from kanwu.text.tokens import tokenise

_SCRIPT_REACH = 200
"""A short sentence may look the same in both scripts, so its surroundings decide."""


class Sentence:
    def __init__(self, text: str, passage: Passage) -> None:
        self.text = text
        self.passage = passage
        tokens = tokenise(text, passage.start, passage.end)
        self.written = tokens.reading
        self.offsets = tokens.offsets
        self.foreign = script.is_foreign(self.written)
        self.reading = script.simplify(self.written)

    def edits(self, change: Change) -> Iterator[Edit]:
        """`change` in the text's own offsets and script; in parts where a line break splits it."""
        start, end = change.start, change.end
        if any(a <= end and start <= b for a, b in script.foreign_spans(self.written)):
            return
        replacement = self._in_own_script(change)
        left, right = messages.context(self.reading, start, end, change.replacement)
        written = self.written
        kind, rule = messages.classify(self.reading, start, end, change.replacement)
        message = messages.RULES[rule].format(
            old=written[left:right],
            new=written[left:start] + replacement + written[end:right],
            original=written[start:end],
            replacement=replacement,
        )
        parts = list(self._parts(start, end, replacement))
        marked = any(
            unicodedata.category(c) == "Mn" for _, b, _ in parts for c in self.text[b : b + 1]
        )
        if marked or not self.passage.own_start <= parts[0][0] <= self.passage.own_end:
            return
        for a, b, new in parts:
            if new != self.text[a:b]:
                yield Edit(
                    a, b, self.text[a:b], new, kind, round(change.confidence, 3), rule, message
                )

    def _parts(self, start: int, end: int, replacement: str) -> Iterator[tuple[int, int, str]]:
        offsets = self.offsets
        if start == end:
            follows = start > 0 and is_han(self.written[start - 1])
            at = offsets[start - 1] + 1 if follows else offsets[start]
            yield at, at, replacement
        elif offsets[end - 1] - offsets[start] == end - 1 - start:
            yield offsets[start], offsets[end - 1] + 1, replacement
        else:
            for i, at in enumerate(offsets[start:end]):
                yield at, at + 1, replacement[i : i + 1]

    def _in_own_script(self, change: Change) -> str:
        around = self.text[
            max(self.passage.start - _SCRIPT_REACH, 0) : self.passage.end + _SCRIPT_REACH
        ]
        if not script.is_traditional(self.written, around):
            return change.replacement
        original = self.reading[change.start : change.end]
        if sorted(original) == sorted(change.replacement):
            forms = dict(zip(original, self.written[change.start : change.end], strict=True))
            return "".join(map(forms.__getitem__, change.replacement))
        fixed = script.traditionalise(apply_changes(self.reading, [change]), like=around)
        return fixed[change.start : change.start + len(change.replacement)]
