"""What a program in which people write needs, beyond the edits themselves."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kanwu import formats
from kanwu.correctors import messages
from kanwu.correctors.english import rules as english
from kanwu.formats.document import Document
from kanwu.text.chars import HAN_CHAR, is_han
from kanwu.text.edit import Edit

_UNSAVABLE = re.compile("[\0\ud800-\udfff]")
_REACH = 8
_LONGEST_WORD = 30
_FIRST = re.compile(r"[A-Za-z]+|\S")
_LAST = re.compile(rf"(?:{_FIRST.pattern})\Z")


def read_buffer(text: str, format: formats.Format) -> Document:
    """The document in text that is already decoded. Offsets in its source are those of `text`."""
    return formats.read(_UNSAVABLE.sub("\ufffd", text).encode("utf-8-sig"), format=format)


def is_english(text: str, edit: Edit) -> bool:
    """Whether to speak of `edit` in English."""
    near = text[max(edit.start - _REACH, 0) : edit.end + _REACH] + edit.replacement
    return edit.rule in english.RULES or (edit.kind == "custom" and not HAN_CHAR.search(near))


def word_to_allow(text: str, edit: Edit) -> str | None:
    """The word that silences `edit` once it is allowed; None if no word is at fault."""
    if edit.kind == "punctuation":
        return None
    if edit.kind in ("custom", "consistency"):
        return edit.original.strip() or None
    if edit.rule in english.RULES:
        return " ".join(edit.original.split()) if edit.rule == english.MISSPELT else None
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
    """`edit` in forms that can be underlined: an insertion takes in either neighbour.

    That is a character, or a whole word of Latin letters.
    """
    if edit.original:
        yield edit
        return
    at, new = edit.start, edit.replacement
    before, after = text[max(at - _LONGEST_WORD, 0) : at], text[at : at + _LONGEST_WORD]
    if word := _LAST.search(before):
        yield replace(edit, start=at - len(word[0]), original=word[0], replacement=word[0] + new)
    if word := _FIRST.match(after):
        yield replace(edit, end=at + len(word[0]), original=word[0], replacement=new + word[0])
