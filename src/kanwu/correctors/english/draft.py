"""A sentence that is corrected in rounds, with its changes kept in its first positions."""

from collections.abc import Iterable

from kanwu.correctors.corrector import Change, apply_changes
from kanwu.correctors.english.rules import classify

_VERBAL = ("grammar.verb-form", "grammar.tense", "grammar.agreement")
_HELPING = ("missing.word", "missing.preposition", "extra.word", "extra.preposition")


class Draft:
    def __init__(self, original: str) -> None:
        self.text = self._original = original
        self.changes: list[Change] = []

    def make(self, changes: Iterable[Change]) -> None:
        """`changes` are to `text` as it stands, and do not overlap."""
        for change in sorted(changes, reverse=True):
            self._make(change)
            self.text = apply_changes(self.text, [change])

    def _make(self, new: Change) -> None:
        """It becomes one with any earlier change that it alters or completes."""
        before: list[Change] = []
        joined: list[Change] = []
        after: list[Change] = []
        first, last = new.start, new.end
        shift = shift_before = shift_after = 0
        for old in self.changes:
            start = old.start + shift
            end = start + len(old.replacement)
            shift += len(old.replacement) - (old.end - old.start)
            one_gap = old.start == old.end and new.start == new.end and new.start in (start, end)
            if one_gap or _joins(old._replace(start=start, end=end), new):
                joined.append(old)
                first, last, shift_after = min(first, start), max(last, end), shift
            elif (start, end) < (new.start, new.end):
                before.append(old)
                shift_before = shift_after = shift
            else:
                after.append(old)
        start, end = first - shift_before, last - shift_after
        replacement = self.text[first : new.start] + new.replacement + self.text[new.end : last]
        weakest = min([new, *joined], key=lambda change: change.confidence)
        rules = [change.rule for change in (*joined, new)]
        rule = rules[0]
        if len(rules) > 1 and not rule.startswith("spelling"):
            verbal = (rule for rule in rules if rule in _VERBAL)
            rule = next(verbal, classify(self._original, start, end, replacement))
        whole = Change(start, end, replacement, weakest.confidence, rule=rule)
        self.changes = before + [whole] * (replacement != self._original[start:end]) + after


def _joins(old: Change, new: Change) -> bool:
    """Overlapping changes do, and so do a verb's and its helper's: “to tell” to “telling”."""
    if old.start < new.end and new.start < old.end:
        return True
    if old.start > new.end + 1 or new.start > old.end + 1:
        return False
    helper, verb = sorted([old, new])
    return old[:2] == new[:2] or (helper.rule in _HELPING and verb.rule in _VERBAL)
