"""Runs the rules, and keeps what they find in Chinese prose."""

from collections.abc import Collection, Iterator
from typing import get_args

from kanwu.correctors.punctuation import lists, pairs, runs, width
from kanwu.correctors.punctuation.prose import hide_code, is_chinese_prose
from kanwu.correctors.punctuation.rules import RULES, Finding
from kanwu.text.chars import HAN_CHAR
from kanwu.text.edit import Edit, Level, merge_edits

_LEVELS = get_args(Level)
_FINDERS = (runs.find, lists.find, width.find, pairs.find)
"""Where two want one place, the earlier wins."""


def find(text: str, level: Level, disable: Collection[str] = ()) -> list[Edit]:
    """The punctuation edits of `text` that `level` reports, sorted and not overlapping."""
    if not HAN_CHAR.search(text):
        return []
    prose = hide_code(text)

    def reported(findings: Iterator[Finding]) -> Iterator[Edit]:
        for name, start, end, new, cause in findings:
            rule = RULES[rule_id := f"punctuation.{name}"]
            at = start if cause is None else cause
            wanted = _LEVELS.index(rule.level) <= _LEVELS.index(level) and rule_id not in disable
            if wanted and is_chinese_prose(prose, at):
                message = rule.message.format(new=new, cause=text[at])
                old = text[start:end]
                yield Edit(start, end, old, new, "punctuation", rule.confidence, rule_id, message)

    edits: list[Edit] = []
    for finder in _FINDERS:
        found: list[Edit] = []
        for edit in sorted(reported(finder(prose)), key=lambda edit: (edit.start, edit.end)):
            found[-1:] = merge_edits(found[-1:], [edit])
        edits = merge_edits(edits, found)
    return edits
