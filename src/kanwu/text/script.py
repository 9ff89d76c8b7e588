"""Traditional characters, and text in Chinese characters that is not Mandarin."""

import re
from functools import cache

from opencc import OpenCC

from kanwu.text.chars import HAN, HAN_CHAR, encodable
from kanwu.text.tokens import tokenise

_KANA = "ぁ-ゖァ-ヺｦ-ﾝ"
_HANGUL = "가-힣"
_CANTONESE = "嘅咗喺唔冇佢哋啲嘢嚟睇攞咁噉嗰乜"
_FOREIGN = re.compile(f"[{_KANA}{_HANGUL}{_CANTONESE}]")
_FOREIGN_RUN = re.compile(f"[{HAN}{_KANA}{_HANGUL}ー々]+")
_QUOTED = re.compile("《[^《》]*》|“[^“”]*”|（[^（）]*）")


def is_foreign(reading: str) -> bool:
    """Whether a sentence is Japanese, Korean or written Cantonese, rather than quoting a word."""
    reading = _QUOTED.sub("", reading)
    foreign = len(_FOREIGN.findall(reading))
    if not foreign:
        return False
    return 8 * foreign > len(HAN_CHAR.findall(reading)) or (
        foreign > 1 and not _simplified(reading)
    )


def foreign_spans(reading: str) -> list[tuple[int, int]]:
    """The phrases of a Chinese sentence that have kana, hangul or Cantonese in them."""
    if not _FOREIGN.search(reading):
        return []
    return [run.span() for run in _FOREIGN_RUN.finditer(reading) if _FOREIGN.search(run[0])]


@cache
def _converter(name: str) -> OpenCC:
    return OpenCC(name)


def _convert(name: str, reading: str) -> str:
    """Position by position; the few conversions that change the length are left undone."""
    converted: str = _converter(name).convert(encodable(reading))
    return converted if len(converted) == len(reading) else reading


def _differences(a: str, b: str) -> int:
    return 0 if a == b else sum(map(str.__ne__, a, b, strict=False))


def _simplified(reading: str) -> bool:
    """Whether `reading` has a character that only simplified Chinese uses."""
    return any(
        char.encode("gb2312", "ignore")
        and not (char.encode("cp932", "ignore") or char.encode("big5hkscs", "ignore"))
        for char in HAN_CHAR.findall(reading)
    )


def _han(text: str) -> str:
    return "".join(HAN_CHAR.findall(text))


def _leaning(text: str) -> int:
    """Characters that only traditional Chinese uses, less those that only simplified does."""
    han = _han(text)
    return len(han.encode("big5", "ignore")) - len(han.encode("gb2312", "ignore"))


def is_traditional(sentence: str, surroundings: str) -> bool:
    return (_leaning(sentence) or _leaning(surroundings)) > 0


def simplify(reading: str) -> str:
    """What the models read: `reading` in simplified characters, position by position."""
    han = _han(reading)
    if len(han.encode("gb2312", "ignore")) == 2 * len(han):
        return reading
    return _convert("tw2s" if _leaning(han) > 0 else "t2s", reading)


def simplified_reading(text: str) -> str:
    return simplify(tokenise(text).reading)


def traditionalise(simplified: str, like: str) -> str:
    """`simplified` in the traditional forms of Taiwan or Hong Kong, whichever `like` is in."""
    like = _han(like)
    plain = simplify(like)
    region = min(("s2tw", "s2hk"), key=lambda name: _differences(like, _convert(name, plain)))
    return _convert(region, simplified)
