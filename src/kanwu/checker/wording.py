"""The redundancy templates that the settings ask for, as edits to a sentence."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from kanwu.checker.sentence import SCRIPT_REACH, Sentence
from kanwu.checker.settings import Settings
from kanwu.correctors.corrector import Change
from kanwu.correctors.redundancy.choice import choose
from kanwu.correctors.redundancy.finder import Finder
from kanwu.correctors.redundancy.patterns import Match
from kanwu.correctors.redundancy.templates import ALL, Template, load_templates
from kanwu.text import script
from kanwu.text.edit import Edit, Level
from kanwu.text.sentences import Span

_CONFIDENCE = {"balanced": 0.9, "thorough": 0.7}
_MESSAGES = {
    "style": "“{quote}”用词重复，可删去“{deleted}”：{reason}（属行文风格，可酌情保留）",
    "grammar": "“{quote}”有语病，应删去“{deleted}”：{reason}",
}
_shared_finder = lru_cache(maxsize=8)(Finder)
"""So that a second Checker stays cheap."""


class Repairs(NamedTuple):
    edits: list[Edit]
    """Sorted and not overlapping."""
    matched: list[Span]
    """The words in the reading that the edits rely on, which a model must leave alone."""


class Wording:
    def __init__(self, settings: Settings) -> None:
        wanted = not settings.only or "redundancy" in settings.only
        templates = load_templates(settings.templates, built_in=ALL not in settings.disable)
        self._templates = [t for t in templates if wanted and t.rule not in settings.disable]
        self._learner = settings.writer == "learner"
        self._finder = cache(self._make_finder)

    def _make_finder(self, every: bool) -> Finder:
        return _shared_finder(tuple(t for t in self._templates if every or t.level == "balanced"))

    def repairs(
        self, sentence: Sentence, level: Level, kept: Callable[[str], list[Span]]
    ) -> Repairs:
        """`kept` gives the spans of a text that no edit may touch."""
        found = Repairs([], [])
        if level == "cautious":
            return found
        reading = sentence.reading
        for template, match in self._finder(level == "thorough" or self._learner).matches(reading):
            if _overlap(match.runs, found.matched):
                continue
            spans = choose(reading, template, match)
            if spans and not _overlap(spans, kept(sentence.written) + kept(reading)):
                found.matched.extend(match.runs)
                found.edits.extend(_edits(sentence, template, match, spans))
        found.edits.sort(key=lambda edit: edit.start)
        return found


def _overlap(these: list[Span], those: list[Span]) -> bool:
    return any(start < right and left < end for start, end in these for left, right in those)


def _edits(sentence: Sentence, template: Template, match: Match, spans: list[Span]) -> list[Edit]:
    confidence = _CONFIDENCE[template.level]
    edits = list(filter(None, (sentence.edit(Change(*span, "", confidence)) for span in spans)))
    start, end = sentence.passage.start, sentence.passage.end
    around = sentence.text[max(start - SCRIPT_REACH, 0) : end + SCRIPT_REACH]
    form, reason = _MESSAGES[template.fault], template.reason
    if script.is_traditional(sentence.written, around):
        form, reason = (script.traditionalise(each, around) for each in (form, reason))
    quote, deleted = (_quote(sentence, each) for each in (match.runs, spans))
    message = form.format(quote=quote, deleted=deleted, reason=reason)
    return [replace(e, kind="redundancy", rule=template.rule, message=message) for e in edits]


def _quote(sentence: Sentence, spans: list[Span]) -> str:
    """The text of `spans` as it is written, with an ellipsis for what is between them."""
    offsets = [*sentence.offsets, sentence.passage.end]
    parts = ("".join(sentence.text[offsets[a] : offsets[b]].split()) for a, b in spans)
    return "……".join(parts)
