"""The one way through: text, sentences, corrector, guards, rules, edits."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from itertools import chain

from kanwu.checker.batches import default_threads, map_batches
from kanwu.checker.chinese import ChineseReader
from kanwu.checker.dictionary import Dictionary, clear_of
from kanwu.checker.settings import Settings
from kanwu.text.edit import Edit, Level, merge_edits
from kanwu.text.sentences import Passage, passages
from kanwu.text.spans import untouchable

Job = tuple[str, Passage | None]
"""A text and one of its passages; None marks the text's end."""


class Proofreader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._dictionary = Dictionary(settings)
        self._chinese = ChineseReader(settings, self._dictionary)
        self._threads = settings.threads or default_threads()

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
        edits = iter(self._chinese.correct([(t, passage) for t, passage in jobs if passage], level))
        return [next(edits) if passage else [] for _, passage in jobs]

    def _combine(self, text: str, found: list[Edit], level: Level) -> list[Edit]:
        """The user's dictionary has the last word."""
        only, disabled = self._settings.only, self._settings.disable

        def wanted(edits: Iterable[Edit]) -> list[Edit]:
            return [e for e in edits if e.rule not in disabled and (not only or e.kind in only)]

        edits = reduce(merge_edits, map(wanted, self._chinese.review(text, found, level)))
        if edits:
            is_clear = clear_of([*self._dictionary.protected(text), *untouchable(text)])
            edits = [edit for edit in edits if is_clear(edit.start, edit.end)]
        return merge_edits(wanted(self._dictionary.edits(text)), edits)


def _jobs(texts: Iterable[str]) -> Iterator[Job]:
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"a text must be a str, not {type(text).__name__}")
        for passage in chain(passages(text), [None]):
            yield text, passage
