"""Marks that come in pairs: quotation marks, brackets and title marks."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from kanwu.correctors.punctuation.prose import CLOSERS, LINE_END, OPENERS, POINTS
from kanwu.correctors.punctuation.rules import Finding
from kanwu.text.chars import HAN_CHAR, is_han
from kanwu.text.script import is_traditional

_CLOSER = dict(zip(OPENERS + "(", CLOSERS + "）", strict=True))
_OPENER = dict(zip(CLOSERS + ")", OPENERS + "（", strict=True))
_QUOTES = "“‘「『"
_MARK = re.compile(rf"[{OPENERS}{CLOSERS}()](?<![A-Za-z]’(?=[A-Za-z]))(?<!’(?=\d\d\D))")
_DOUBLE_QUOTE = re.compile('[“”"]')
_SPEECH_START = re.compile(r"(?:^|[\n\r：:，,。！？])[ \t\u3000]*\Z")
# A list's 1), the end of an emoticon, an apostrophe, or inches and minutes.
_STANDS_ALONE = re.compile(
    r"(?:(?<![\dA-Za-z])(?:[\d.]{1,6}|[A-Za-z]|[ivxIVX]{2,4})|(?<!\w)[一二三四五六七八九十]{1,3}"
    r"|[:：;；^_][-－]?) ?）\Z|[A-Za-z\d]’\Z|\d”\Z"
)
_SPEAKS = re.compile(f"[说說道问問][：:](?=[^{OPENERS}{CLOSERS}：:]+$)")
_LEAD_IN = re.compile(r"(?:：|[^\x00-\x7f]:) ?$")
_INTERRUPTION = re.compile("[—…。！？，].*|.*[，,。]")
"""What is found around ”…“ where a narrator's words interrupt a speech."""
_NEAR, _SPEECH = 300, 10_000
"""How many characters a pair may span across lines, and how many a quoted speech may."""


def find(text: str) -> Iterator[Finding]:
    breaks = [-1, *(match.start() for match in LINE_END.finditer(text)), len(text)]
    matched, single = _match(text, breaks)
    for start, end in matched:
        yield from _bracket_width(text, start, end)
    by_line = defaultdict(list)
    for at in single:
        by_line[bisect_right(breaks, at)].append(at)
    wrapped = False  # whether a straight quotation mark is open from the line above
    for line in range(1, len(breaks)):
        start, end = breaks[line - 1] + 1, breaks[line]
        alone = by_line.get(line, [])
        broken = any(text[at] in "“”" for at in alone)
        quotes = [] if wrapped else _quotes(text, start, end, broken)
        if end > start or text[start - 1 : end + 1] != "\r\n":
            wrapped = end > start and wrapped != text.count('"', start, end) % 2
        yield from quotes
        for at in alone:
            if not (quotes and text[at] in "“”") and not _may_run_on(text, at, start, end):
                yield from _unpaired(text, at, start, end)


def _match(text: str, breaks: list[int]) -> tuple[list[tuple[int, int]], list[int]]:
    """The places of the marks that pair up, and of those left single."""
    stacks: defaultdict[str, list[int]] = defaultdict(list)
    matched, single = [], []
    for match in _MARK.finditer(text):
        at, mark = match.start(), match[0]
        line_start = breaks[bisect_right(breaks, at) - 1] + 1
        stack = stacks[_CLOSER.get(mark) or _CLOSER[_OPENER[mark]]]
        while stack and stack[-1] < line_start and at - stack[-1] > _reach(text, stack[-1]):
            single.append(stack.pop())
        if mark in _CLOSER:
            # Each paragraph of a long quotation opens it again, and only the last closes it.
            leads = at - line_start < 9 and not text[line_start:at].strip()
            if stack and mark in _QUOTES and leads and _opens_speech(text, stack[-1]):
                stack.pop()
            stack.append(at)
        elif stack:
            matched.append((stack.pop(), at))
        else:
            single.append(at)
    return matched, sorted(single + [at for stack in stacks.values() for at in stack])


def _opens_speech(text: str, at: int) -> bool:
    return _SPEECH_START.search(text[max(at - 9, 0) : at]) is not None


def _reach(text: str, at: int) -> int:
    return _SPEECH if text[at] != "(" and _opens_speech(text, at) else _NEAR


def _bracket_width(text: str, start: int, end: int) -> Iterator[Finding]:
    pair = text[start] + text[end]
    if pair not in ("()", "(）", "（)") or end - start > _NEAR:
        return
    inside = text[start + 1 : end]
    if LINE_END.search(inside) or _STANDS_ALONE.search(inside + "）", 1):
        return
    has_chinese = HAN_CHAR.search(inside)
    if pair != "()" and (has_chinese or inside.replace(" ", "").isalnum()):
        at = start if pair[0] == "(" else end
        yield Finding("mismatched", at, at + 1, "（" if at == start else "）")
    elif has_chinese and is_han(text[max(start - 2, 0) : start].rstrip(" ")[-1:]):
        spaced = text[end + 1 : end + 2] == " " and text[end + 2 : end + 3].isalnum()
        rule = "brackets-spaced" if text[start - 1] == " " else "brackets"
        yield Finding(rule, start - (rule != "brackets"), start + 1, "（", start)
        yield Finding(rule, end, end + 1 + spaced, "）", start)


def _quotes(text: str, start: int, end: int, broken: bool) -> list[Finding]:
    """Make a line's double quotation marks open and close in turn, if each can do so."""
    places = [match.start() for match in _DOUBLE_QUOTE.finditer(text, start, end)]
    if not broken:
        places = [at for at in places if text[at] == '"']
    if len(places) % 2:
        return []
    findings = []
    for first, last in zip(places[::2], places[1::2], strict=True):
        inside = text[first + 1 : last]
        if not inside.strip() or inside[0] in POINTS + ",;" or _LEAD_IN.search(inside[-3:]):
            return []
        pair = text[first] + text[last]
        if pair == "”“" and _INTERRUPTION.fullmatch(text, max(first - 1, 0), last):
            return []
        if text[first - 1 : first].isdigit() and text[last - 1].isdigit():  # inches, or seconds
            return []
        if pair != '""':
            rule, marks = "mismatched", "“”"
        elif HAN_CHAR.search(inside):
            rule, around = "straight-quotes", text[max(first - 50, 0) : last + 50]
            marks = "「」" if is_traditional(around, "") else "“”"
        else:
            continue
        for at, mark in zip((first, last), marks, strict=True):
            if text[at] != mark:
                findings.append(Finding(rule, at, at + 1, mark, first))
    return findings


def _may_run_on(text: str, at: int, start: int, end: int) -> bool:
    """Whether a single quotation mark may have its partner beyond the edge of an excerpt."""
    if text[at] in _QUOTES:
        return len(text) - end <= len("\r\n") and at == start
    ends_sentence = text[at - 1 : at] in tuple("。！？…")
    is_quote = _OPENER.get(text[at], "(") in _QUOTES
    return (
        is_quote
        and start == 0
        and ends_sentence
        and not _SPEAKS.search(text, max(at - _NEAR, 0), at)
    )


def _unpaired(text: str, at: int, start: int, end: int) -> Iterator[Finding]:
    """The likeliest repair of the single mark at `at`, in the line `start:end`."""
    mark = text[at]
    before, after = text[max(at - _NEAR, start) : at], text[at + 1 : min(at + _NEAR, end)]
    if mark in CLOSERS and not _STANDS_ALONE.search(before[-9:] + mark):
        if _OPENER[mark] in _QUOTES and (speech := _SPEAKS.search(before)):
            place = at - len(before) + speech.end()
            yield Finding("unopened", place, place, _OPENER[mark], at)
        else:
            yield Finding("unopened", at, at + 1, "")
    elif mark in OPENERS and any(map(str.isalnum, after[:3])):
        inside = after.partition(mark)[0]
        if mark in _QUOTES and _opens_speech(text, at):
            inside = inside[: max(map(inside.rfind, "。！？…")) + 1 or None]
        else:
            inside = re.split("[。；！？]" if mark in "（【" else f"[{POINTS},]", inside)[0]
        place = at + 1 + len(inside.rstrip())
        yield Finding("unclosed", place, place, _CLOSER[mark], at)
