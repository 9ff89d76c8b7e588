"""The user's own words: allowed ones, replacements and the glossary."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from itertools import accumulate

from rapidfuzz.distance import Postfix, Prefix

from kanwu.checker import consistency
from kanwu.checker.allowed import Allowed
from kanwu.checker.settings import Settings, require_known
from kanwu.correctors import glossary, messages, punctuation, replacer
from kanwu.correctors.english import rules as english
from kanwu.correctors.redundancy import templates
from kanwu.errors import KanwuError
from kanwu.text.edit import Edit, merge_edits
from kanwu.text.spans import Span, untouchable

RULES = (
    *messages.RULES,
    *english.RULES,
    *punctuation.RULES,
    *consistency.RULES,
    glossary.RULE,
    replacer.RULE,
    templates.ALL,
)
"""Every id but those of single templates."""


def require_rules(settings: Settings) -> None:
    """Raise an error if `disable` names a rule that there is not."""
    named = {rule for rule in settings.disable if rule.startswith(templates.PREFIX)}
    require_known("rule", sorted(settings.disable - named), RULES)
    if named:
        known = [each.rule for each in templates.load_templates(settings.templates)]
        for rule in sorted(named.difference(known)):
            (nearest,) = get_close_matches(rule, known, 1, 0)
            raise KanwuError(f"unknown rule {rule!r}; the nearest is {nearest}")


class Dictionary:
    def __init__(self, settings: Settings) -> None:
        require_rules(settings)
        replacing, comparing = (
            rule not in settings.disable for rule in (replacer.RULE, glossary.RULE)
        )
        self._replacer = replacer.Replacer(settings.replace if replacing else ())
        self._glossary = glossary.Glossary(settings.glossary if comparing else ())
        self._allowed = Allowed(settings.allow | settings.glossary)
        self._results = Allowed(self._replacer.results())

    def protected(self, text: str) -> list[Span]:
        """The sorted spans that no model or rule may touch. They may overlap."""
        return sorted(self._allowed.spans(text) + self._results.spans(text))

    def edits(self, text: str) -> list[Edit]:
        """Sorted and not overlapping: replacements first, then the glossary."""
        replaced = _choose(self._replacer.edits(text), text, self._allowed.spans)
        return merge_edits(replaced, _choose(self._glossary.edits(text), text, self.protected))


def clear_of(spans: Iterable[Span]) -> Callable[[int, int], bool]:
    """A test of whether changing `start:end` leaves all of `spans` as they are."""
    spans = sorted(spans)
    reach = list(accumulate((end for _, end in spans), max))

    def is_clear(start: int, end: int) -> bool:
        first = bisect_right(reach, start)
        return first == len(spans) or spans[first][0] >= end

    return is_clear


def _choose(edits: Iterable[Edit], text: str, kept: Callable[[str], list[Span]]) -> list[Edit]:
    """The leftmost and longest of the edits that change no kept word, address or code."""
    edits = sorted(edits, key=lambda edit: (edit.start, -edit.end))
    if not edits:
        return []
    spares_words, is_prose = clear_of(kept(text)), clear_of(untouchable(text))
    chosen: list[Edit] = []
    for edit in edits:
        if is_prose(edit.start, edit.end) and spares_words(*_changed(edit)):
            chosen[-1:] = merge_edits(chosen[-1:], [edit])
    return chosen


def _changed(edit: Edit) -> Span:
    """The edit's span without the characters at its ends that stay."""
    same = Prefix.similarity(edit.original, edit.replacement)
    tail = Postfix.similarity(edit.original[same:], edit.replacement[same:])
    return edit.start + same, edit.end - tail
