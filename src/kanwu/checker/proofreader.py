"""The one way through: text, sentences, corrector, guards, rules, edits."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from kanwu.checker.batches import default_threads, map_batches
from kanwu.checker.dictionary import Dictionary, clear_of
from kanwu.checker.guards import guarded
from kanwu.checker.sentence import Sentence, split_at_breaks
from kanwu.checker.settings import Settings
from kanwu.checker.wording import Wording
from kanwu.correctors import punctuation
from kanwu.correctors.loading import load_model
from kanwu.text.edit import Edit, Level, merge_edits
from kanwu.text.sentences import Passage, passages
from kanwu.text.spans import untouchable

Job = tuple[str, Passage | None]
"""A text and one of its passages; None marks the text's end."""


class Proofreader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._dictionary = Dictionary(settings)
        self._wording = Wording(settings)
        self._model = load_model(settings.model)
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
        sentences = {
            i: Sentence(text, passage) for i, (text, passage) in enumerate(jobs) if passage
        }
        chinese = {i: sentence for i, sentence in sentences.items() if not sentence.foreign}
        readings = [sentence.reading for sentence in chinese.values()]
        proposed = self._model.corrector.propose(readings, level, self._settings.writer)
        threshold = getattr(self._model.thresholds, level)
        edits: list[list[Edit]] = [[] for _ in jobs]
        for (i, sentence), changes in zip(chinese.items(), proposed, strict=True):
            edits[i], matched = self._wording.repairs(sentence, level, self._dictionary.protected)
            if sure := [change for change in changes if change.confidence >= threshold]:
                # An allowed word may be wrapped over two lines, or be in the other script.
                kept = map(self._dictionary.protected, (sentence.written, sentence.reading))
                is_clear = clear_of(chain(matched, *kept))
                made = (sentence.edit(change) for change in sure if is_clear(*change[:2]))
                edits[i] = merge_edits(edits[i], filter(None, made))
        return edits

    def _combine(self, text: str, found: list[Edit], level: Level) -> list[Edit]:
        """The user's dictionary has the last word, then templates, the model and punctuation."""
        only, disabled = self._settings.only, self._settings.disable

        def wanted(edits: Iterable[Edit]) -> list[Edit]:
            return [e for e in edits if e.rule not in disabled and (not only or e.kind in only)]

        threshold = getattr(self._model.thresholds, level)
        repairs = [edit for edit in found if edit.kind == "redundancy"]
        guesses = guarded(text, [edit for edit in found if edit.kind != "redundancy"])
        sure = merge_edits(repairs, (edit for edit in guesses if edit.confidence >= threshold))
        parts = chain.from_iterable(map(split_at_breaks, sure))
        edits = merge_edits(wanted(parts), wanted(punctuation.find(text, level, disabled)))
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
