"""Each rule's least level, confidence and message. docs/punctuation.md has the measurements."""

from typing import NamedTuple

from kanwu.text.edit import Level


class Rule(NamedTuple):
    level: Level
    confidence: float
    message: str


class Finding(NamedTuple):
    """`rule` would write `new` for `start:end`. `cause` is the mark at fault, if elsewhere."""

    rule: str
    start: int
    end: int
    new: str
    cause: int | None = None


_FULL_WIDTH = "中文里应使用全角的“{new}”"

_BY_NAME = {
    "half-width": Rule("cautious", 0.99, _FULL_WIDTH),
    "half-width-mixed": Rule("balanced", 0.95, _FULL_WIDTH),
    "full-stop": Rule("balanced", 0.9, "中文句末应使用句号“。”"),
    "brackets": Rule("balanced", 0.9, _FULL_WIDTH),
    "brackets-spaced": Rule("thorough", 0.8, _FULL_WIDTH),
    "straight-quotes": Rule("balanced", 0.9, "中文里应使用中文引号，不用直引号"),
    "mismatched": Rule("balanced", 0.95, "前后两个标号不成对，此处应为 {new}"),
    "unclosed": Rule("balanced", 0.65, "前面的 {cause} 缺少配对的 {new}，请核对位置"),
    "unopened": Rule("balanced", 0.5, "{cause} 的前面没有与它配对的标号，应补上或删去"),
    "doubled": Rule("cautious", 0.98, "“{new}”重复"),
    "stacked": Rule("balanced", 0.8, "点号不应连用，只保留“{new}”"),
    "emphasis": Rule("thorough", 0.9, "问号、叹号最多叠用三个"),
    "ellipsis": Rule("balanced", 0.9, "省略号应写作“……”"),
    "list-comma": Rule("balanced", 0.9, "并列的词语之间应使用顿号"),
    "clause-comma": Rule("balanced", 0.8, "此处不是并列的词语之间，应使用逗号"),
    "list-end": Rule("balanced", 0.9, "“和”“及”“等”的前面不用顿号"),
    "rough-number": Rule("balanced", 0.8, "相邻的数字连用表示概数时，中间不用顿号"),
    "quoted-list": Rule("thorough", 0.8, "并列的引号或书名号之间通常不用顿号"),
}
RULES = {f"punctuation.{name}": rule for name, rule in _BY_NAME.items()}
