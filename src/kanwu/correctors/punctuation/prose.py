"""Where Chinese punctuation applies: not in code, data, emoticons or other languages."""

import re

from kanwu.text.chars import HAN_CHAR
from kanwu.text.edit import OPAQUE
from kanwu.text.script import is_foreign
from kanwu.text.spans import UNTOUCHABLE

BREAKS = "\n\r\v\f\x85\u2028\u2029"
OPENERS, CLOSERS = "“‘「『（《〈【〔", "”’」』）》〉】〕"
POINTS = "，。、；：？！"

_NOT_PROSE = re.compile(
    r"""(?m)
    ^[ \t]*(?P<fence>```|~~~)[^`\n]*\n(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)
    | \$[^$\n，。（）“”「」]{1,200}\$ | &\#?[A-Za-z0-9]{2,8}; | </?[A-Za-z!][^<>\n]{0,200}>
    | \{[^{}\n。]{0,200}\} | \[[^][\n。]{0,60}[,:][^][\n。]{0,60}[])）] | [(（][-+\d., ，∞]{3,30}\]
    | (?<=[A-Za-z0-9_\]])\([^()\n，。]{0,80}?[,"'/#=][^()\n，。]{0,80}\)  # a call or a link
    | “[^\w\n“”]{1,6}” | 「[^\w\n「」]{1,6}」 | [“(（][“”‘’「」『』][”)）]  # a mark is named
    | [(（](?:[^\w\n()（）]|_){1,12}[)）] | [\ud800-\udfff]
    """,
    re.VERBOSE,
)
_CODE = re.compile(
    r"""[=(\[] ?["'\[{].*["'\]}] ?[,;)\]]|= ?["'\[{]|["'] ?: ?["'\[{\d]|[=!]=|=>|:=|&&|\w::\w"""
    r"|\{\s*$|\);|\b(?:SELECT|FROM|WHERE|VALUES)\b|^\s*(?:\$|>>>) "
    r"|\[(?:[A-Z]|[A-Z]{1,2}/OL)\] ?[./]"  # a reference by GB/T 7714, whose marks are half-width
    "|半[角形]|英文的?(?:[逗分冒括引句][号號]|标点|標點)"  # the text is about half-width marks
)
LINE_END = re.compile(f"[{BREAKS}]")
_SENTENCE_END = re.compile(rf"[。！？{BREAKS}]|[.!?] ")
_LATIN_WORD = re.compile("[A-Za-z][A-Za-z0-9'’._-]*")
_CHINESE_MARK = re.compile(f"[{POINTS}]")
_REACH = 100


def hide_code(text: str) -> str:
    """`text` at the same length, with `OPAQUE` for each character that is not prose."""
    for pattern in (_NOT_PROSE, UNTOUCHABLE):
        text = pattern.sub(lambda match: OPAQUE * len(match[0]), text)
    return text


def is_chinese_prose(text: str, at: int) -> bool:
    """Whether the mark at `at` stands in a Chinese sentence."""
    before, after = text[max(at - _REACH, 0) : at], text[at : at + _REACH]
    line = LINE_END.split(before)[-1] + LINE_END.split(after, 1)[0]
    # A closing quotation mark belongs to the sentence that has just ended.
    head = _SENTENCE_END.split(before.rstrip(POINTS + CLOSERS))[-1]
    end = _SENTENCE_END.search(after)
    sentence = head + after[: end.end() if end else None]
    per_word = 0.5 if _CHINESE_MARK.search(sentence) else 2
    return (
        len(HAN_CHAR.findall(sentence)) > per_word * len(_LATIN_WORD.findall(sentence))
        and not is_foreign(sentence)
        and not _CODE.search(line)
        and not _is_table_row(line, (before + after).splitlines())
    )


def _is_table_row(line: str, nearby: list[str]) -> bool:
    """Whether `line` and another near it are rows of comma-separated values."""

    def commas(row: str) -> int:
        is_sentence = _CHINESE_MARK.search(row) or row.endswith(tuple(",.;?!"))
        return 0 if is_sentence or ", " in row else row.count(",")

    return (count := commas(line)) > 1 and sum(commas(row) == count for row in nearby) > 1
