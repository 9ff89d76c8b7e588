"""Reads the English sentences of a text: the model, and what the document says against it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, cast

from kanwu.checker.english_guards import guarded
from kanwu.checker.settings import Settings
from kanwu.correctors.corrector import Change, EnglishCorrector, InContext
from kanwu.correctors.english import rules
from kanwu.correctors.english.loading import EnglishModel, english_folder, load_english
from kanwu.correctors.sessions import current_device
from kanwu.text.edit import OPAQUE, Edit, Kind, Level
from kanwu.text.english_sentences import english_sentences
from kanwu.text.english_spacing import SPACE, Flowed
from kanwu.text.spans import Span

_NEIGHBOUR = 2000
"""So many characters of a neighbouring sentence are more than any model reads."""
_LINE_BREAK = re.compile(r"[\n\r\v\f\x85\u2028\u2029]")
_STYLE = (rules.COMMA, "spelling.compound")


class EnglishPassage(NamedTuple):
    """Sentence number `at` of the English sentences of a text."""

    sentences: Sequence[Span]
    at: int

    @property
    def own_end(self) -> int:
        return self.sentences[self.at][1]


class EnglishReader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._folder, self._device = english_folder(settings.model), current_device()
        self.wrap: Callable[[EnglishCorrector], EnglishCorrector] = lambda corrector: corrector
        """Applied to the corrector once it is loaded."""

    @cached_property
    def _model(self) -> EnglishModel:
        model = load_english(self._folder, self._device)
        return model._replace(corrector=self.wrap(model.corrector))

    def passages(self, text: str) -> Iterator[EnglishPassage]:
        sentences = english_sentences(text)
        return (EnglishPassage(sentences, at) for at in range(len(sentences)))

    def correct(self, jobs: Sequence[tuple[str, EnglishPassage]], level: Level) -> list[list[Edit]]:
        """The edits to each sentence of a text, as far as it and its neighbours can tell."""
        if not jobs:
            return []
        corrector = self._model.corrector
        before, after = corrector.context
        flowed = [Flowed(text[slice(*spans[at])]) for text, (spans, at) in jobs]
        sentences = [
            InContext(
                own.text,
                _neighbours(text, spans[max(at - before, 0) : at]),
                _neighbours(text, spans[at + 1 : at + 1 + after]),
            )
            for (text, (spans, at)), own in zip(jobs, flowed, strict=True)
        ]
        proposed = corrector.propose(sentences, level, self._settings.writer)
        return [
            list(_edits(text, spans[at][0], own, changes))
            for (text, (spans, at)), own, changes in zip(jobs, flowed, proposed, strict=True)
        ]

    def review(self, text: str, found: list[Edit], level: Level) -> list[Edit]:
        """What the whole text leaves of `found`."""
        if not found:
            return []
        threshold = getattr(self._model.thresholds, level)
        return [
            edit
            for edit in guarded(text, found, self._settings.writer)
            if edit.confidence >= threshold and not (level == "cautious" and edit.rule in _STYLE)
        ]


def _neighbours(text: str, spans: Sequence[Span]) -> tuple[str, ...]:
    return tuple(Flowed(text[start : min(end, start + _NEIGHBOUR)]).text for start, end in spans)


def _edits(text: str, offset: int, sentence: Flowed, changes: list[Change]) -> Iterator[Edit]:
    for change in changes:
        old = sentence.text[change.start : change.end]
        if OPAQUE in old + change.replacement:
            continue
        edit = as_edit(sentence.text, change)
        start, end = offset + sentence.origin(change.start), offset + sentence.origin(change.end)
        start, end, new = _keeping_breaks(text, start, end, change.replacement)
        yield replace(edit, start=start, end=end, original=text[start:end], replacement=new)


def as_edit(sentence: str, change: Change) -> Edit:
    start, end, new = change[:3]
    rule = change.rule or rules.classify(sentence, start, end, new)
    kind, old = cast(Kind, rule.partition(".")[0]), sentence[start:end]
    confidence = min(round(change.confidence, 3), 0.999)
    return Edit(start, end, old, new, kind, confidence, rule, rules.message(rule, old, new))


def _keeping_breaks(text: str, start: int, end: int, new: str) -> tuple[int, int, str]:
    """An edit that spans the end of a line leaves it there, unless it joins two words."""
    old = text[start:end]
    breaks = [space for space in SPACE.finditer(old) if _LINE_BREAK.search(space[0])]
    if not breaks:
        return start, end, new
    gap = breaks[0]
    if not new and gap.end() == len(old) and text[start - 1 : start] == " ":
        return start - 1, start + gap.start(), new
    if not new and gap.start() == 0 and text[end : end + 1] == " ":
        return start + gap.end(), end + 1, new
    return start, end, new.replace(" ", gap[0], 1)
