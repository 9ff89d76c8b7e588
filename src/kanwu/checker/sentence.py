"""A passage as models read it, and their changes as edits to the caller's text."""

import unicodedata
from dataclasses import replace
from itertools import chain, repeat

from kanwu.correctors import messages
from kanwu.correctors.corrector import Change, apply_changes
from kanwu.text import script
from kanwu.text.chars import HAN_CHAR, HAN_RUN, is_han
from kanwu.text.edit import Edit
from kanwu.text.sentences import Passage
from kanwu.text.tokens import tokenise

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

    def edit(self, change: Change) -> Edit | None:
        """`change` in the text's own offsets and script, unless it is not this passage's to make.

        The edit may span a line break, which it keeps. `split_at_breaks` takes it apart.
        """
        start, end, text = change.start, change.end, self.text
        first, last = self._span(start, end)
        if (
            not self.passage.own_start <= first <= self.passage.own_end
            or any(a <= end and start <= b for a, b in script.foreign_spans(self.written))
            or any(unicodedata.category(char) == "Mn" for char in text[first : last + 1])
        ):
            return None
        around = text[max(first - SCRIPT_REACH, 0) : last + SCRIPT_REACH]
        traditional = script.is_traditional(self.written, around)
        new = self._traditional(change, around) if traditional else change.replacement
        old = self.written[start:end]
        if new == old:
            return None
        kind, rule = messages.classify(self.reading, start, end, change.replacement)
        left, right = messages.context(self.reading, start, end, change.replacement)
        template = messages.RULES[rule]
        message = (script.traditionalise(template, around) if traditional else template).format(
            old=self.written[left:right],
            new=self.written[left:start] + new + self.written[end:right],
            original=old,
            replacement=new,
        )
        chars = iter(new)
        replacement = HAN_CHAR.sub(lambda _: next(chars, ""), text[first:last]) + "".join(chars)
        confidence = min(round(change.confidence, 3), 0.999)
        return Edit(first, last, text[first:last], replacement, kind, confidence, rule, message)

    def _span(self, start: int, end: int) -> tuple[int, int]:
        if start < end:
            return self.offsets[start], self.offsets[end - 1] + 1
        follows = start > 0 and is_han(self.written[start - 1])
        at = self.offsets[start - 1] + 1 if follows else self.offsets[start]
        return at, at

    def _traditional(self, change: Change, like: str) -> str:
        original = self.reading[change.start : change.end]
        if sorted(original) == sorted(change.replacement):
            forms = dict(zip(original, self.written[change.start : change.end], strict=True))
            return "".join(map(forms.__getitem__, change.replacement))
        fixed = script.traditionalise(apply_changes(self.reading, [change]), like)
        return fixed[change.start : change.start + len(change.replacement)]


def split_at_breaks(edit: Edit) -> list[Edit]:
    """A model's edit, or its parts on each side of a line break or a space within it."""
    if not edit.original:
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
