"""The one way through: text, sentences, corrector, guards, rules, edits."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from itertools import chain

from kanwu.checker.batches import default_threads, map_batches
from kanwu.checker.chinese import ChineseReader
from kanwu.checker.dictionary import Dictionary, clear_of
from kanwu.checker.english import EnglishPassage, EnglishReader
from kanwu.checker.settings import Settings
from kanwu.text.edit import Edit, Level, merge_edits
from kanwu.text.sentences import Passage
from kanwu.text.spans import untouchable

Job = tuple[str, Passage | EnglishPassage | None]
"""A text and one of its passages; None marks the text's end."""


class Proofreader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._dictionary = dictionary = Dictionary(settings)
        self._chinese = ChineseReader(settings, dictionary) if settings.language != "en" else None
        self._english = EnglishReader(settings) if settings.language != "zh" else None
        self._threads = settings.threads or default_threads()

    def read(
        self, texts: Iterable[str], level: Level, progress: Callable[[int], object] | None
    ) -> Iterator[list[Edit]]:
        """The edits of each text."""
        chinese: list[Edit] = []
        english: list[Edit] = []
        done = 0
        work = partial(self._correct, level=level)
        for (text, passage), edits in map_batches(work, self._jobs(texts), self._threads):
            reached = passage.own_end if passage else len(text)
            if progress:
                progress(reached - done)
            done = reached
            if isinstance(passage, EnglishPassage):
                english += edits
            elif passage:
                # Two parts of a long sentence may each have an edit at the cut between them.
                chinese[-1:] = merge_edits(chinese[-1:], edits) if edits else chinese[-1:]
            else:
                yield self._combine(text, chinese, english, level)
                chinese, english, done = [], [], 0

    def _jobs(self, texts: Iterable[str]) -> Iterator[Job]:
        readers = [reader for reader in (self._chinese, self._english) if reader]
        for text in texts:
            if not isinstance(text, str):
                raise TypeError(f"a text must be a str, not {type(text).__name__}")
            found: list[Iterable[Passage | EnglishPassage]] = [r.passages(text) for r in readers]
            for passage in chain(heapq.merge(*found, key=lambda each: each.own_end), [None]):
                yield text, passage

    def _correct(self, jobs: list[Job], level: Level) -> list[list[Edit]]:
        chinese = [(text, each) for text, each in jobs if isinstance(each, Passage)]
        english = [(text, each) for text, each in jobs if isinstance(each, EnglishPassage)]
        edits = {
            Passage: iter(self._chinese.correct(chinese, level) if self._chinese else ()),
            EnglishPassage: iter(self._english.correct(english, level) if self._english else ()),
        }
        return [next(edits[type(passage)]) if passage else [] for _, passage in jobs]

    def _combine(
        self, text: str, chinese: list[Edit], english: list[Edit], level: Level
    ) -> list[Edit]:
        """The user's dictionary has the last word."""
        only, disabled = self._settings.only, self._settings.disable

        def wanted(edits: Iterable[Edit]) -> list[Edit]:
            return [e for e in edits if e.rule not in disabled and (not only or e.kind in only)]

        found = self._chinese.review(text, chinese, level) if self._chinese else []
        found += [self._english.review(text, english, level)] if self._english else []
        edits = reduce(merge_edits, map(wanted, found))
        if edits:
            is_clear = clear_of([*self._dictionary.protected(text), *untouchable(text)])
            edits = [edit for edit in edits if is_clear(edit.start, edit.end)]
        return merge_edits(wanted(self._dictionary.edits(text)), edits)
