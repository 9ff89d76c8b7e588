"""The enumeration comma 、 against the comma ，."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kanwu.correctors.punctuation.rules import Finding
from kanwu.text.chars import HAN
from kanwu.text.script import simplify
from kanwu.text.words import words

_DIGITS = "一二三四五六七八九"
_ENUMERATION = re.compile(
    rf"""、(?:
      (?<=[”》]、)(?P<quoted>[“《])
    | (?<=[^\W\d{_DIGITS}十]、)(?P<clause>但是|所以|因此|然而|可是|不过|不過|于是|於是|否则|否則)
    | (?:(?<=\W首先、)|(?<=^首先、)|(?<=\W其次、)|(?<=^其次、))(?P<ordinal>)
    | (?<=[{_DIGITS}两兩]、)(?P<rough>[{_DIGITS}两兩][十百千万萬]?
        (?:[个個](?:人|小[时時]|星期)|[天岁歲次米斤倍]|公[里斤]|分[钟鐘]|小[时時]|年[前后後来來了的]))
    | (?<=[^\W\d{_DIGITS}十]、)(?P<end>[和或等及]|以及)
    )""",
    re.VERBOSE,
)
_SERIES = re.compile(rf"[，,](?:[{HAN}]{{2,4}}[，,])+(?=[{HAN}]{{2}})")
_LIST_END = re.compile(rf"[{HAN}]{{2,5}}(?:等|(?:和|以及|及|或)[{HAN}]{{2}})")
_JOINING = ("和", "或", "或者", "或是", "及", "以及")
_NOUNS = ("n", "ns", "nr", "nz", "nt", "nrt")


def find(text: str) -> Iterator[Finding]:
    for match in _ENUMERATION.finditer(text):
        at = match.start()
        if mended := _enumeration(text, at, match.lastgroup):
            yield Finding(mended[0], at, at + 1, mended[1])
    for match in _SERIES.finditer(text):
        for at in _list_commas(text, *match.span()):
            yield Finding("list-comma", at, at + 1, "、")


def _enumeration(text: str, at: int, case: str | None) -> tuple[str, str] | None:
    before, after = text[max(at - 4, 0) : at], text[at + 1 : at + 12]
    if case == "quoted":
        return "quoted-list", ""
    if case == "rough":
        low, high = (_DIGITS.find(c) if c in _DIGITS else 1 for c in (before[-1], after[0]))
        counted = re.search("[第、周週期初十].$", before)
        return ("rough-number", "") if high == low + 1 and not counted else None
    word, _ = _words(after)[0] if after else ("", "")
    rest = after[len(word) :]
    if rest[:1] == "、":
        return None
    if case == "end" and word != "以及":
        ends = word == "等等" or (word == "等" and not rest[:1].isalnum())
        return ("list-end", "") if ends or (word in _JOINING and rest[1:2].isalnum()) else None
    return "clause-comma", "，"


def _list_commas(text: str, start: int, end: int) -> list[int]:
    """The commas of `start:end`, if they part nouns of a list whose end shows it to be one."""
    commas = [at for at in range(start, end) if text[at] in "，,"]
    if not _LIST_END.match(text, end):
        return []
    items = [_words(text[a + 1 : b]) for a, b in pairwise(commas)]
    head, tail = _words(text[max(start - 8, 0) : start]), _words(text[end : end + 10])
    if not (head and all(len(item) == 1 for item in items) and len(tail) > 1):
        return []
    members = [head[-1], *(item[0] for item in items), tail[0]]
    closed = tail[1][0] in (*_JOINING, "等", "等等", "等地")
    return commas if closed and all(len(w) > 1 and tag in _NOUNS for w, tag in members) else []


def _words(text: str) -> list[tuple[str, str]]:
    plain = simplify(text)
    return [(plain[word.start : word.end], word.tag) for word in words(plain)]
