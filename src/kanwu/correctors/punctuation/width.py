"""Half-width commas, stops and their kin inside Chinese."""

import re
from collections.abc import Iterator

from kanwu.correctors.punctuation.prose import BREAKS, CLOSERS, OPENERS
from kanwu.correctors.punctuation.rules import Finding
from kanwu.text.chars import is_han
from kanwu.text.edit import OPAQUE

FULL_WIDTH = str.maketrans(",;:?!.", "，；：？！。")

_MARK = re.compile(r"(?<![ \t])[ ]?(?P<mark>[?!]+|[,;:.]+)(?:[ ]{1,2}(?=\S))?")
_ITEM_NUMBER = re.compile(r"(?:^|[\s，。；：,;:(（第])(?:[\d一二三四五六七八九十]{1,3}|[A-Za-z])$")
_EMOTICON = re.compile(
    r"[:;][-^']?(?:[)）]|[(（](?!\w)|[DPpOo3](?![\dA-Za-z.]|\w\w))|:[a-z_+][a-z_\d]{0,30}:"
)
_RATIO = re.compile(r"(?!\d)[^，。,\s]{1,16}?(?: ?[=＝]|\d ?[:：∶] ?\d|的?比[例值率为是])")
_NOTATION = re.compile(r"(?:格式|形式|形如)[为為是]?[^，。,]+:|:\w:|(?<![A-Za-z])[C-H]:[盘盤]")
_LEAD_IN = re.compile(
    r"(?:[说說道问問答曰称稱是有注註]|表示|指出|认为|認為|如下|[例比]如|包括|注意|提示|原因|特[点點])$"
)
_QUESTION = re.compile(
    "(?:[吗嗎呢吧么麼啊呀啦哪谁誰何几幾怎否啥]|多[少久]|(.)[不没沒]\\1)[^，。,]*$"
)


def find(text: str) -> Iterator[Finding]:
    for match in _MARK.finditer(text):
        start, end = match.span()
        before, after = text[max(start - 24, 0) : start], text[end : end + 24]
        mark = match["mark"]
        if not before or _EMOTICON.match(text, match.start("mark")):
            continue
        if mark == ".":
            rule = _stop(before, after, spaced=match[0] != ".")
        elif match[0].endswith(": ") and before[-1].isascii():
            rule = None  # A label such as "图 3-1: " is a house style.
        else:
            rule = _pause(before, mark, after) if len(mark) == 1 or mark[0] in "?!" else None
        if rule:
            yield Finding(rule, start, end, mark.translate(FULL_WIDTH))


def _pause(before: str, mark: str, after: str) -> str | None:
    left, right = before[-1], after[:1] or "\n"
    from_chinese = is_han(left) or left in CLOSERS
    into_chinese = is_han(right) or right in OPENERS
    if mark == ":" and (_RATIO.match(after) or _NOTATION.search(f"{before[-12:]}:{after[:2]}")):
        return None
    if from_chinese and (into_chinese or right in BREAKS or right in CLOSERS or right == " "):
        # Between characters, a colon may join fields and a question mark may be a lost character.
        proof = {"?": _QUESTION, ":": _LEAD_IN}.get(mark)
        unsure = proof and is_han(right) and not proof.search(before)
        return "half-width-mixed" if unsure else "half-width"
    if from_chinese:
        fits = right.isalnum() or right in f'"({OPAQUE}'
        clause = before[-4:] if right != OPAQUE else ""
    else:
        fits = into_chinese and (left in '%")' or (left.isalnum() and mark in ",;:"))
        fits = fits and not _ITEM_NUMBER.search(before)
        clause = after[:4]
    if not fits:
        return None
    sure = mark == "," and len(clause) == 4 and all(map(is_han, clause))
    return "half-width" if sure else "half-width-mixed"


def _stop(before: str, after: str, *, spaced: bool) -> str | None:
    """A dot ends a sentence only after a clause, as one also parts names, numbers and files."""
    if not all(map(is_han, before.rstrip(CLOSERS)[-3:].rjust(3))) or _ITEM_NUMBER.search(before):
        return None
    ends = not after.strip(" ") or after[0] in BREAKS + CLOSERS
    return "full-stop" if ends or (spaced and is_han(after[0])) else None
