"""The one way through: text, sentences, corrector, guards, rules, edits."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate, chain

from kanwu.checker.batches import map_batches
from kanwu.checker.dictionary import Dictionary
from kanwu.checker.guards import guarded
from kanwu.checker.sentence import Sentence
from kanwu.checker.settings import Settings
from kanwu.correctors import punctuation
from kanwu.correctors.loading import load_model
from kanwu.text.edit import Edit, Level, merge_edits
from kanwu.text.sentences import Passage, Span, passages
from kanwu.text.spans import untouchable

_MOST_THREADS = 8
"""By default. Each thread holds a batch in memory, and Python's own work is not parallel."""

Job = tuple[str, Passage | None]
"""A text and one of its passages; None marks the text's end."""


class Proofreader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._dictionary = Dictionary(settings)
        self._model = load_model(settings.model)
        self._threads = settings.threads or min(_usable_cores(), _MOST_THREADS)

    def read(
        self, texts: Iterable[str], level: Level, progress: Callable[[int], object] | None
    ) -> Iterator[list[Edit]]:
        """The edits of each text."""
        found: list[Edit] = []
        done = 0
        work = partial(self._correct, level=level)
        for (text, passage), edits in map_batches(work, _jobs(texts), self._threads):
            reached = passage.own_end if passage else len(text)
            if progress:
                progress(reached - done)
            if passage:
                # Two parts of a long sentence may each have an edit at the cut between them.
                found[-1:] = merge_edits(found[-1:], edits) if edits else found[-1:]
                done = reached
            else:
                yield self._combine(text, found, level)
                found, done = [], 0

    def _correct(self, jobs: list[Job], level: Level) -> list[list[Edit]]:
        sentences = {
            i: Sentence(text, passage) for i, (text, passage) in enumerate(jobs) if passage
        }
        chinese = {i: sentence for i, sentence in sentences.items() if not sentence.foreign}
        readings = [sentence.reading for sentence in chinese.values()]
        proposed = self._model.corrector.propose(readings, level, self._settings.writer)
        threshold = getattr(self._model.thresholds, level)
        edits: list[list[Edit]] = [[] for _ in jobs]
        for (i, sentence), changes in zip(chinese.items(), proposed, strict=True):
            for change in changes:
                if change.confidence >= threshold:
                    change = guarded(sentence, change)
                if change.confidence >= threshold:
                    edits[i] += sentence.edits(change)
        return edits

    def _combine(self, text: str, found: list[Edit], level: Level) -> list[Edit]:
        """The user's dictionary has the last word, then the model, then the punctuation rules."""
        only, disabled = self._settings.only, self._settings.disable

        def wanted(edits: Iterable[Edit]) -> list[Edit]:
            return [e for e in edits if e.rule not in disabled and (not only or e.kind in only)]

        edits = merge_edits(wanted(found), wanted(punctuation.find(text, level)))
        if edits:
            edits = _outside(edits, sorted([*self._dictionary.protected(text), *untouchable(text)]))
        return merge_edits(wanted(self._dictionary.edits(text)), edits)


def _jobs(texts: Iterable[str]) -> Iterator[Job]:
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"a text must be a str, not {type(text).__name__}")
        for passage in chain(passages(text), [None]):
            yield text, passage


def _outside(edits: list[Edit], spans: list[Span]) -> list[Edit]:
    """The edits that change nothing inside any of the sorted `spans`."""
    reach = list(accumulate((end for _, end in spans), max))
    kept = []
    for edit in edits:
        first = bisect_right(reach, edit.start)
        if first == len(spans) or spans[first][0] >= edit.end:
            kept.append(edit)
    return kept


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
