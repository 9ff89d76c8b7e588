"""Runs the rules, and keeps what they find in Chinese prose."""

from typing import get_args

from kanwu.correctors.punctuation import lists, pairs, runs, width
from kanwu.correctors.punctuation.prose import hide_code, is_chinese_prose
from kanwu.correctors.punctuation.rules import RULES
from kanwu.text.chars import HAN_CHAR
from kanwu.text.edit import Edit, Level, merge_edits

_LEVELS = get_args(Level)
_FINDERS = (runs.find, lists.find, pairs.find, width.find)
"""Where two want one place, the earlier wins. None overlaps itself."""


def find(text: str, level: Level) -> list[Edit]:
    """The punctuation edits of `text` that `level` reports, sorted and not overlapping."""
    if not HAN_CHAR.search(text):
        return []
    prose = hide_code(text)
    edits: list[Edit] = []
    for finder in _FINDERS:
        found = []
        for name, start, end, new, cause in finder(prose):
            rule = RULES[rule_id := f"punctuation.{name}"]
            at = start if cause is None else cause
            if _LEVELS.index(rule.level) <= _LEVELS.index(level) and is_chinese_prose(prose, at):
                message = rule.message.format(new=new, cause=text[at])
                facts = text[start:end], new, "punctuation", rule.confidence, rule_id, message
                found.append(Edit(start, end, *facts))
        edits = merge_edits(edits, found)
    return edits
