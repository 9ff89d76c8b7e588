"""Reads the Chinese sentences of a text: the model's pipeline, the templates and the guards."""

from collections.abc import Iterator, Sequence
from itertools import chain

from kanwu.checker import consistency
from kanwu.checker.dictionary import Dictionary, clear_of
from kanwu.checker.guards import guarded
from kanwu.checker.sentence import Sentence, split_at_breaks
from kanwu.checker.settings import Settings
from kanwu.checker.wording import Wording
from kanwu.correctors import punctuation
from kanwu.correctors.corrector import Change
from kanwu.correctors.loading import load_model
from kanwu.text.edit import Edit, Level, merge_edits
from kanwu.text.sentences import Passage, passages


class ChineseReader:
    def __init__(self, settings: Settings, dictionary: Dictionary) -> None:
        self._settings = settings
        self._dictionary = dictionary
        self._wording = Wording(settings)
        self.model = load_model(settings.model)
        if set(settings.only or ()) == {"spelling"}:  # grammar would add its choices of word
            self.model = self.model.for_spelling()

    def passages(self, text: str) -> Iterator[Passage]:
        return passages(text)

    def correct(self, jobs: Sequence[tuple[str, Passage]], level: Level) -> list[list[Edit]]:
        """The edits to each passage of a text, as far as the passage alone can tell."""
        sentences = (Sentence(*job) for job in jobs)
        chinese = {i: sentence for i, sentence in enumerate(sentences) if not sentence.foreign}
        readings = [sentence.reading for sentence in chinese.values()]
        proposed = self.model.corrector.propose(readings, level, self._settings.writer)
        edits: list[list[Edit]] = [[] for _ in jobs]
        for (i, sentence), changes in zip(chinese.items(), proposed, strict=True):
            edits[i] = self._edits(sentence, changes, level)
        return edits

    def _edits(self, sentence: Sentence, changes: list[Change], level: Level) -> list[Edit]:
        """The templates' repairs of the sentence, as written and as the model leaves it."""
        meaning = self.model.meaning
        stage = meaning.name if meaning and meaning.runs(level, self._settings.writer) else None
        protected = self._dictionary.protected
        repairs = self._wording.repairs(sentence, [], level, protected, stage)
        if not changes:
            return repairs.edits
        # An allowed word may be wrapped over two lines, or be in the other script.
        is_clear = clear_of(
            [*repairs.matched, *protected(sentence.written), *protected(sentence.reading)]
        )
        made = {c: edit for c in changes if is_clear(*c[:2]) and (edit := sentence.edit(c))}
        further = self._wording.repairs(sentence, [*made], level, protected, stage)
        return merge_edits(merge_edits(repairs.edits, further.edits), made.values())

    def review(self, text: str, found: list[Edit], level: Level) -> list[list[Edit]]:
        """What the whole text leaves of `found` and adds to it, in lists of falling priority."""
        repairs = [edit for edit in found if edit.kind == "redundancy"]
        guesses = guarded(text, [edit for edit in found if edit.kind != "redundancy"])
        least = self.model.pipeline.thresholds
        sure = merge_edits(
            repairs, (e for e in guesses if e.confidence >= getattr(least(e.stage), level))
        )
        parts = list(chain.from_iterable(map(split_at_breaks, sure)))
        return [
            consistency.find(text, level),
            parts,
            list(punctuation.find(text, level, self._settings.disable)),
        ]
