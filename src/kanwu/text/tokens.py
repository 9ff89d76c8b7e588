"""The one tokeniser, for training and for checking.

A token is one character, so that a run of tokens is a plain string (a "reading"). A Latin word,
a number or a URL is one stand-in character, and whitespace is no token.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from kanwu.text.chars import HAN
from kanwu.text.edit import OPAQUE
from kanwu.text.spans import UNTOUCHABLE

SPECIALS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[LATIN]", "[NUMBER]")
PAD, UNK, CLS, SEP, MASK, LATIN, NUMBER = range(len(SPECIALS))
MAX_TOKENS = 128
"""The longest input of a network, with its [CLS] and [SEP]."""
LONGEST = MAX_TOKENS - 2
"""The longest reading that fits."""

WORD_MARK, NUMBER_MARK, SYMBOL_MARK = "A", "0", "\ufffd"

_LETTER = "A-Za-zＡ-Ｚａ-ｚÀ-ÖØ-öø-ɏͰ-ӿ"
_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef"
_PLAIN = f"{HAN}，。、；：？！“”‘’（）《》"
_TOKEN = re.compile(
    rf"(?P<word>{UNTOUCHABLE.pattern}|{OPAQUE}|[{_LETTER}][{_LETTER}0-9]*)"
    rf"|(?P<plain>[{_PLAIN}]+)"
    r"|(?P<number>\d+(?:[.,]\d+)*)"
    rf"|(?P<space>(?<=[{HAN}])[^\S\r\n]+(?=[{HAN}]))"
    rf"|(?P<symbol>[\0\ud800-\udfff☀-➿🀀-🫿][☀-➿🀀-🫿{_INVISIBLE}]*)"
    rf"|[^\s{_INVISIBLE}]"
)
_NOT_PLAIN = re.compile(f"[^{_PLAIN}]")
_MARKS = {"word": WORD_MARK, "number": NUMBER_MARK, "symbol": SYMBOL_MARK, "space": "，"}
_USUAL_FORM = dict(zip(",;:?!()「」『』｡､", "，；：？！（）“”‘’。、", strict=True))


@dataclass(frozen=True, slots=True)
class Tokens:
    """`reading[i]` stands for the text that starts at `offsets[i]`."""

    reading: str
    offsets: Sequence[int]


def tokenise(text: str, start: int = 0, end: int | None = None) -> Tokens:
    """The tokens of `text[start:end]`.

    A space between Chinese phrases reads as a comma, unless the text is spaced word by word.
    """
    matches = list(_TOKEN.finditer(text, start, len(text) if end is None else end))
    spaces = sum(match.lastgroup == "space" for match in matches)
    spaced_out = spaces > 2 and 4 * spaces > matches[-1].end() - start - spaces
    parts: list[str] = []
    offsets: list[int] = []
    for match in matches:
        group = match.lastgroup
        if group == "plain":
            parts.append(match[0])
            offsets += range(*match.span())
        elif not (spaced_out and group == "space"):
            parts.append(_MARKS[group] if group else _USUAL_FORM.get(match[0], match[0]))
            offsets.append(match.start())
    return Tokens("".join(parts), offsets)


def is_plain(reading: str) -> bool:
    """Whether each token is a Chinese character or mark, which a model may edit."""
    return not _NOT_PLAIN.search(reading)


class Vocabulary:
    """Token ids. `tokens` starts with `SPECIALS`; the rest are single characters."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = tokens
        self.index = {token: i for i, token in enumerate(tokens)}
        self.index |= {WORD_MARK: LATIN, NUMBER_MARK: NUMBER, SYMBOL_MARK: UNK}

    def encode(self, reading: str) -> list[int]:
        """A network's input: [CLS], one id a character of `reading`, [SEP]."""
        index = self.index
        return [CLS, *[index.get(char, UNK) for char in reading], SEP]
