"""Which characters are Chinese."""

import re

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
"""The inside of a regular expression's character class."""

HAN_CHAR = re.compile(f"[{HAN}]")
HAN_RUN = re.compile(f"[{HAN}]+")
TWO_LETTERS = re.compile("[A-Za-z]{2}")
"""The least sign of a Latin word."""
_SURROGATE = re.compile("[\ud800-\udfff]")


def is_han(char: str) -> bool:
    return HAN_CHAR.fullmatch(char) is not None


def encodable(text: str) -> str:
    """`text` with a stand-in for each lone surrogate, for libraries that read UTF-8."""
    return _SURROGATE.sub("\ufffd", text)
