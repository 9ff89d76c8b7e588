"""Cuts a plain text into passages: sentences, or overlapping parts of long ones."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from kanwu.text.chars import HAN, HAN_CHAR
from kanwu.text.paragraphs import paragraphs
from kanwu.text.spans import UNTOUCHABLE, Span
from kanwu.text.tokens import LONGEST
from kanwu.text.words import covering, words

_CLOSERS = "”’」』）)》】"
_HEADING = re.compile("#+ ")
_ITEM = re.compile(
    r"[-*+•·●○■□◆◇★☆※#>|①-⒛]"
    r"|[(（][0-9一二三四五六七八九十]+[)）]"
    r"|[0-9一二三四五六七八九十]+[、.．)）](?![0-9])"
    r"|第[0-9一二三四五六七八九十百]+[章节節条條]"
)
_END = re.compile(rf"{UNTOUCHABLE.pattern}|(?P<end>[。！？!?｡]+[{_CLOSERS}]*|(?<=[{HAN}])\.(?=\s))")
_PAUSE = re.compile(r"[，；：,;:]")
_PROSE_MARK = re.compile(r"[，。！？；,]")

_FULL_LINE = 18
"""From this many Chinese characters, an unfinished line as long as the next is taken as wrapped."""
_OVERLAP = 12


class Passage(NamedTuple):
    """What a model reads, and the part of that in which it may edit."""

    start: int
    end: int
    own_start: int
    own_end: int


def passages(text: str) -> Iterator[Passage]:
    """Every sentence with Chinese in it, cut to fit a network. Each character is owned once."""
    for start, end in sentences(text):
        own = left = start
        while end - left > LONGEST:
            right = left + LONGEST
            pauses = [
                m.end() for m in _PAUSE.finditer(text, right - LONGEST // 2, right - _OVERLAP)
            ]
            cut = pauses[-1] if pauses else right - _OVERLAP
            yield Passage(left, right, own, cut)
            own, left = cut, cut - _OVERLAP
        yield Passage(left, end, own, end)


def sentences(text: str) -> Iterator[Span]:
    """The spans of the sentences that have Chinese in them, in order.

    A blank line always ends a sentence. A single line break does too, unless it is a hard wrap.
    """
    for start, end in paragraphs(text, _wraps):
        stops = (match.end() for match in _END.finditer(text, start, end) if match.lastgroup)
        for span in pairwise(chain([start], stops, [end])):
            if HAN_CHAR.search(text, *span):
                yield span


def _wraps(line: str, following: str) -> bool:
    """Whether `following` goes on with the sentence of `line`, which is then no heading or item."""
    if not following or line[-1] in "。！？!?：:" or _HEADING.match(line) or _ITEM.match(following):
        return False
    if line[-1] in "，、,（“《" or following[0] in "，、。；" + _CLOSERS:
        return True
    running_text = _width(line) >= _FULL_LINE or _PROSE_MARK.search(following) is not None
    return (running_text and _fills(line, following)) or _splits_word(line, following)


def _width(line: str) -> float:
    """In Chinese characters, each as wide as two of ASCII."""
    return len(line) - len(line.encode("ascii", "ignore")) / 2


def _fills(line: str, following: str) -> bool:
    """A wrapped line is about as long as the next, or longer; a heading is mostly shorter."""
    return _width(line) + 2 >= 0.9 * _width(following)


def _splits_word(line: str, following: str) -> bool:
    tail = line[-4:]
    joined = "".join(char if HAN_CHAR.match(char) else " " for char in tail + following[:4])
    return bool(covering(words(joined), len(tail), len(tail)))
