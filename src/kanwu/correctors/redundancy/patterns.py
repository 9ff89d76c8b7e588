"""The pattern language of templates, which docs/redundancy.md describes."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from kanwu.errors import KanwuError
from kanwu.text.chars import HAN, HAN_RUN
from kanwu.text.script import simplify
from kanwu.text.spans import Span
from kanwu.text.tokens import NUMBER_MARK

Classes = Mapping[str, tuple[str, ...]]
"""Lists of words by name."""

LONGEST_GAP = 30
_MOST_GAPS = 3
_MOST_SLOTS = 16
_MOST_OPTIONAL = 6

STOPS = "，。；：？！"
"""What ends a clause."""
_DIGIT = f"[{NUMBER_MARK}零〇一二两三四五六七八九十百千万亿几半]"
_SIGNS = {
    "#": f"(?<!{_DIGIT})(?:百分之|数(?=[十百千万]))?{_DIGIT}{{1,12}}+(?:分之{_DIGIT}{{1,4}}+)?",
    "^": f"(?<![^{STOPS}“（])",
    "$": f"(?![^{STOPS}”）])",
}
_SLOT = re.compile(
    r"(?P<opener>\(!~|\(<?!|[(\[{])(?P<words>[^()\[\]{}]*)(?P<closer>[)\]}])"
    rf"|(?P<gap>…+|\.{{3,}})(?P<reach>\d{{0,2}})|(?P<plain>[{HAN}，、%]+)|(?P<sign>[#^$])|\S"
)
_WORD = re.compile(f"[{HAN}，、%“”《》/~～—－-]*")
"""None of these characters means anything in a regular expression."""
_BARE_LIST = re.compile(f"[{HAN}|]*")
_CLOSERS = {"[": "]", "{": "}"}
_TYPED = str.maketrans("（）【】［］｛｝｜！＃,", "()[][]{}|!#，")
_WORDED = ("(", "[", "{")


class Slot(NamedTuple):
    role: str
    """How the slot opens in a pattern. Plain words have the role `(`."""
    words: tuple[str, ...] = ()
    reach: int = 0


class Match(NamedTuple):
    """`runs` are the stretches between the gaps. A repair is the spans that it deletes."""

    runs: list[Span]
    repairs: list[list[Span]]
    """The preferred one first."""


class Pattern:
    """It is parsed when first used, since a level needs only some of the templates."""

    def __init__(self, text: str, classes: Classes) -> None:
        self.text = text
        self._classes = classes

    @cached_property
    def slots(self) -> list[Slot]:
        return [_slot(each, self._classes) for each in _SLOT.finditer(normalised(self.text))]

    @cached_property
    def required(self) -> list[tuple[str, ...]]:
        """Lists of words. A match has a word of each."""
        return [slot.words for slot in self.slots if slot.role in _WORDED and all(slot.words)]

    def validate(self) -> None:
        roles = [slot.role for slot in self.slots]
        if not any(slot.role == "[" and all(slot.words) for slot in self.slots):
            raise KanwuError("the pattern needs a part to delete, in square brackets")
        optional = sum(role in _WORDED for role in roles) - len(self.required)
        if roles.count("…") > _MOST_GAPS or optional > _MOST_OPTIONAL or len(roles) > _MOST_SLOTS:
            raise KanwuError(
                f"a pattern has at most {_MOST_SLOTS} parts, of which {_MOST_GAPS} may be gaps"
                f" and {_MOST_OPTIONAL} optional"
            )

    def matches(self, reading: str) -> Iterator[Match]:
        """The shortest match from each place, whatever its word boundaries."""
        at = 0
        while found := self._regex.search(reading, at):
            at = found.start() + 1
            slots = [(slot.role, found.span(i)) for i, slot in enumerate(self.slots, 1)]
            filled = [(role, span) for role, span in slots if span[0] < span[1]]
            runs = [[*run] for gap, run in groupby(filled, lambda each: each[0] == "…") if not gap]
            repairs = ([span for role, span in filled if role == mark] for mark in "[{")
            yield Match([(run[0][1][0], run[-1][1][1]) for run in runs], [*filter(None, repairs)])

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile("".join(f"({_expression(slot)})" for slot in self.slots))


def normalised(text: str) -> str:
    """`text` in simplified characters, and without the marks of a Chinese keyboard."""
    return simplify(text.translate(_TYPED))


def word_list(text: str, classes: Classes) -> tuple[str, ...]:
    """The words of `甲|乙|@name`."""
    if _BARE_LIST.fullmatch(text):
        return tuple(text.split("|"))
    words: list[str] = []
    for word in map(str.strip, text.split("|")):
        if word in classes:
            words += classes[word]
        elif word.startswith("@"):
            raise KanwuError(f"{word} is not defined above")
        elif _WORD.fullmatch(word):
            words.append(word)
        else:
            raise KanwuError(f"{word!r} is not a Chinese word")
    return tuple(words)


def _slot(found: re.Match[str], classes: Classes) -> Slot:
    if found["plain"]:
        return Slot("(", (found["plain"],))
    if found["sign"]:
        return Slot(found["sign"])
    if found["gap"]:
        return Slot("…", reach=min(int(found["reach"] or LONGEST_GAP), LONGEST_GAP))
    role = found["opener"]
    if not role or found["closer"] != _CLOSERS.get(role, ")"):
        raise KanwuError(f"unexpected {found[0]!r} in the pattern; a gap is … and a number is #")
    words = word_list(found["words"], classes)
    if not (HAN_RUN.fullmatch("".join(words)) if role in _CLOSERS else any(words)):
        raise KanwuError(f"{found[0]} must hold Chinese words")
    return Slot(role, words)


def _expression(slot: Slot) -> str:
    words = sorted(slot.words, key=len, reverse=True)
    match slot.role:
        case "…":
            return f"[^{STOPS}]{{0,{slot.reach}}}?"
        case "(!":
            return f"(?!{'|'.join(words)})"
        case "(!~":
            return f"(?![^{STOPS}]*?(?:{'|'.join(words)}))"
        case "(<!":
            return "".join(f"(?<!{'|'.join(same)})" for _, same in groupby(words, len))
    return _SIGNS.get(slot.role) or "|".join(words)
