"""A passage as models read it, and their changes as edits to the caller's text."""

import unicodedata
from dataclasses import replace
from functools import cached_property
from itertools import chain, repeat

from kanwu.correctors import messages
from kanwu.correctors.corrector import Change, apply_changes
from kanwu.text import script
from kanwu.text.chars import HAN_CHAR, HAN_RUN, is_han
from kanwu.text.edit import Edit
from kanwu.text.sentences import Passage
from kanwu.text.tokens import is_plain, tokenise

SCRIPT_REACH = 200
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

    @cached_property
    def _around(self) -> str:
        return self.text[
            max(self.passage.start - SCRIPT_REACH, 0) : self.passage.end + SCRIPT_REACH
        ]

    @cached_property
    def _traditional(self) -> bool:
        return script.is_traditional(self.written, self._around)

    def in_script(self, simplified: str) -> str:
        """In the characters that the sentence is written in."""
        return script.traditionalise(simplified, self._around) if self._traditional else simplified

    def edit(self, change: Change) -> Edit | None:
        """`change` in the text's own offsets and script, unless it is not this passage's to make.

        The edit may span a line break, which it keeps. `split_at_breaks` takes it apart.
        """
        start, end, text = change.start, change.end, self.text
        first, last = self._span(start, end)
        old, new = self.written[start:end], self._new(change)
        replacement = _fitted(text[first:last], old, new)
        if (
            new == old
            or (start == len(self.written) and not is_plain(self.written[-1]))
            or replacement is None
            or not self.passage.own_start <= first <= self.passage.own_end
            or any(a <= end and start <= b for a, b in script.foreign_spans(self.written))
            or any(unicodedata.category(char) == "Mn" for char in text[first : last + 1])
        ):
            return None
        kind, rule = messages.classify(self.reading, change)
        left, right = messages.context(self.reading, start, end, change.replacement)
        quoted = self.written[left:start] + new + self.written[end:right]
        form = messages.RULES[rule] if quoted else messages.RULES[rule].partition("：")[2]
        message = self.in_script(form).format(
            old=self.written[left:right], new=quoted, original=old, replacement=new
        )
        confidence = min(round(change.confidence, 3), 0.999)
        original = text[first:last]
        return Edit(
            first, last, original, replacement, kind, confidence, rule, message, change.stage
        )

    def _span(self, start: int, end: int) -> tuple[int, int]:
        if start < end:
            return self.offsets[start], self.offsets[end - 1] + 1
        follows = start == len(self.written) or (start > 0 and is_han(self.written[start - 1]))
        at = self.offsets[start - 1] + 1 if follows else self.offsets[start]
        return at, at

    def _new(self, change: Change) -> str:
        original = self.reading[change.start : change.end]
        if sorted(original) == sorted(change.replacement):
            forms = dict(zip(original, self.written[change.start : change.end], strict=True))
            return "".join(map(forms.__getitem__, change.replacement))
        fixed = self.in_script(apply_changes(self.reading, [change]))
        return fixed[change.start : change.start + len(change.replacement)]


def _fitted(original: str, old: str, new: str) -> str | None:
    """What takes the place of `original`, whose tokens `old` become `new`.

    None where that would touch a Latin word, a number or a space, or change how a mark is written.
    """
    if not is_plain(old + new):
        return None
    if len(original) == len(old) and _unbroken(original):
        restyled = any(a != b and b in new for a, b in zip(original, old, strict=True))
        return None if restyled else new
    if HAN_RUN.fullmatch(old) and (not new or HAN_RUN.fullmatch(new)):
        chars = iter(new)
        return HAN_CHAR.sub(lambda _: next(chars, ""), original) + "".join(chars)
    return None


def _unbroken(text: str) -> bool:
    return text.isprintable() and " " not in text


def split_at_breaks(edit: Edit) -> list[Edit]:
    """A model's edit, or its parts on each side of a line break or a space within it."""
    if _unbroken(edit.original):
        return [edit]
    parts = chain(HAN_RUN.findall(edit.replacement), repeat(""))
    return [
        replace(
            edit,
            start=edit.start + run.start(),
            end=edit.start + run.end(),
            original=run[0],
            replacement=part,
        )
        for run, part in zip(HAN_RUN.finditer(edit.original), parts, strict=False)
        if run[0] != part
    ]
