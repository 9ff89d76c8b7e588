"""The enumeration comma 、 against the comma ，."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kanwu.correctors.punctuation.rules import Finding
from kanwu.text.chars import HAN
from kanwu.text.script import simplify
from kanwu.text.words import words

_DIGITS = "一二三四五六七八九"
_QUOTED = re.compile("、(?:(?<=”、)(?=“)|(?<=》、)(?=《))")
_CLAUSE = re.compile(
    r"、(?:(?<=(?<!\w)首先、)|(?<=(?<!\w)其次、)|(?=但是|所以|因此|然而|可是|于是|於是|否则|否則))"
    r"(?=[^、的，。\n]{3,60}(?:[，。！？,\n]|\Z))"
)
_ROUGH_NUMBER = re.compile(
    rf"、(?<=(?<![第、周週期初])[{_DIGITS}两兩]、)(?=[{_DIGITS}两兩][十百千万萬]?"
    "(?:[个個](?:人|小[时時]|星期)|[天岁歲米斤倍]|公[里斤]|分[钟鐘]|小[时時]|年[前后後]))"
)
_LAST_ITEM = re.compile(r"、[^\W和及与與跟]{1,12}(?<!的)、(?=[和及等])")
_SERIES = re.compile(rf"[，,](?:[{HAN}]{{2,4}}[，,])+(?=[{HAN}]{{2}})")
_LIST_END = re.compile(rf"[{HAN}]{{2,5}}(?:等|(?:和|以及|及|或)[{HAN}]{{2}})")
_CLOSING = ("和", "或", "或者", "或是", "及", "以及", "等", "等等", "等地")
_NOUNS = ("n", "ns", "nr", "nz", "nt", "nrt")


def find(text: str) -> Iterator[Finding]:
    for match in _QUOTED.finditer(text):
        yield Finding("quoted-list", *match.span(), "")
    for match in _CLAUSE.finditer(text):
        yield Finding("clause-comma", *match.span(), "，")
    for match in _ROUGH_NUMBER.finditer(text):
        start, end = match.span()
        if re.sub("[两兩]", "二", text[start - 1] + text[end]) in _DIGITS:
            yield Finding("rough-number", start, end, "")
    for match in _LAST_ITEM.finditer(text):
        if _closes_list(text[match.end() : match.end() + 16]):
            yield Finding("list-end", match.end() - 1, match.end(), "")
    for match in _SERIES.finditer(text):
        for at in _list_commas(text, *match.span()):
            yield Finding("list-comma", at, at + 1, "、")


def _closes_list(rest: str) -> bool:
    """Whether `rest` starts with 等, or with 和 or 及 and the last item, as words of their own."""
    first, second, *_ = [word for word, _ in _words(rest)] + [""]
    if first in ("和", "及"):
        return len(second) > 1 and "、" not in rest
    return first == "等等" or (first == "等" and second != "、" and not second.isalnum())


def _list_commas(text: str, start: int, end: int) -> list[int]:
    """The last commas of `start:end`, if they part nouns and what follows closes their list."""
    tail = _words(text[end : end + 10]) if _LIST_END.match(text, end) else []
    if len(tail) < 2 or tail[1][0] not in _CLOSING or not _is_noun(*tail[0]):
        return []
    commas = [at for at in range(start, end) if text[at] in "，,"]
    found = []
    for previous, comma in reversed(list(pairwise([max(start - 9, -1), *commas]))):
        item = _words(text[previous + 1 : comma])
        if not item or not _is_noun(*item[-1]):
            break
        found.append(comma)
        if len(item) > 1:
            break
    return found if len(found) > 1 else []


def _is_noun(word: str, tag: str) -> bool:
    return len(word) > 1 and tag in _NOUNS


def _words(text: str) -> list[tuple[str, str]]:
    plain = simplify(text)
    return [(plain[word.start : word.end], word.tag) for word in words(plain)]
