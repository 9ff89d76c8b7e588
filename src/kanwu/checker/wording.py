"""The redundancy templates that the settings ask for, as edits to a sentence."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from kanwu.checker.sentence import Sentence
from kanwu.checker.settings import Settings
from kanwu.correctors.changes import origin, traced_back
from kanwu.correctors.corrector import Change, apply_changes
from kanwu.correctors.redundancy.choice import choose
from kanwu.correctors.redundancy.finder import Finder
from kanwu.correctors.redundancy.templates import ALL, Template, load_templates
from kanwu.text.edit import Edit, Level
from kanwu.text.spans import Span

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
        self,
        sentence: Sentence,
        made: list[Change],
        level: Level,
        kept: Callable[[str], list[Span]],
        stage: str | None,
    ) -> Repairs:
        """Those that the sentence needs once `made`; none if no `stage` is to make them.

        `kept` gives the spans of a text that no edit may touch.
        """
        found = Repairs([], [])
        if level == "cautious" or not stage:
            return found
        reading = apply_changes(sentence.reading, made)
        for template, match in self._finder(level == "thorough" or self._learner).matches(reading):
            if _overlap(match.runs, found.matched):
                continue
            cuts = choose(reading, template, match)
            spans = _traced(cuts, made)
            protected = kept(sentence.written) + kept(sentence.reading)
            if spans and len(spans) == len(cuts) and not _overlap(spans, protected):
                found.matched.extend(match.runs)
                quote = _quote(
                    sentence, [(origin(a, made), origin(b, made)) for a, b in match.runs]
                )
                found.edits.extend(_edits(sentence, template, quote, spans, stage))
        found.edits.sort(key=lambda edit: edit.start)
        return found


def _traced(spans: list[Span], made: list[Change]) -> list[Span]:
    return [change[:2] for change in traced_back([Change(*span, "", 1) for span in spans], made)]


def _overlap(these: list[Span], those: list[Span]) -> bool:
    return any(start < right and left < end for start, end in these for left, right in those)


def _edits(
    sentence: Sentence, template: Template, quote: str, spans: list[Span], stage: str
) -> list[Edit]:
    confidence = _CONFIDENCE[template.level]
    edits = filter(None, (sentence.edit(Change(*span, "", confidence, stage)) for span in spans))
    form, reason = map(sentence.in_script, (_MESSAGES[template.fault], template.reason))
    message = form.format(quote=quote, deleted=_quote(sentence, spans), reason=reason)
    return [replace(e, kind="redundancy", rule=template.rule, message=message) for e in edits]


def _quote(sentence: Sentence, spans: list[Span]) -> str:
    """The text of `spans` as it is written, with an ellipsis for what is between them."""
    offsets = [*sentence.offsets, sentence.passage.end]
    parts = ("".join(sentence.text[offsets[a] : offsets[b]].split()) for a, b in spans)
    return "……".join(parts)
