"""What a program in which people write needs, beyond the edits themselves."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kanwu import formats
from kanwu.correctors import messages
from kanwu.formats.document import Document
from kanwu.text.chars import is_han
from kanwu.text.edit import Edit

_UNSAVABLE = re.compile("[\0\ud800-\udfff]")
_REACH = 8


def read_buffer(text: str, format: formats.Format) -> Document:
    """The document in text that is already decoded. Offsets in its source are those of `text`."""
    return formats.read(_UNSAVABLE.sub("\ufffd", text).encode("utf-8-sig"), format=format)


def word_to_allow(text: str, edit: Edit) -> str | None:
    """The word that silences `edit` once it is allowed; None if no word is at fault."""
    if edit.kind == "punctuation":
        return None
    if edit.kind in ("custom", "consistency"):
        return edit.original.strip() or None
    left = max(edit.start - _REACH, 0)
    near = text[left : edit.end + _REACH]
    start, end = edit.start - left, edit.end - left
    first, last = messages.context(near, start, end, edit.replacement)
    # One character alone would be allowed in every word, and a gap is only spared inside a word.
    if start == end or last - first == 1:
        first = min(first, start - is_han(near[start - 1 : start]))
        last = max(last, end + is_han(near[end : end + 1]))
    spares = first < start < last if start == end else last - first > 1
    return near[first:last] if spares else None


def visible_forms(text: str, edit: Edit) -> Iterator[Edit]:
    """`edit` in forms that can be underlined: an insertion takes in either neighbour."""
    if edit.original:
        yield edit
        return
    at, new = edit.start, edit.replacement
    if before := text[at - 1 : at].strip():
        yield replace(edit, start=at - 1, original=before, replacement=before + new)
    if after := text[at : at + 1].strip():
        yield replace(edit, end=at + 1, original=after, replacement=new + after)
