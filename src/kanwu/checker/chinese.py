"""Reads the Chinese sentences of a text: the model's pipeline, the templates and the guards."""

from collections.abc import Iterator, Sequence
from itertools import chain

from kanwu.checker.dictionary import Dictionary, clear_of
from kanwu.checker.guards import guarded
from kanwu.checker.sentence import Sentence, split_at_breaks
from kanwu.checker.settings import Settings
from kanwu.checker.wording import Wording
from kanwu.correctors import punctuation
from kanwu.correctors.loading import load_model
from kanwu.text.edit import Edit, Level, merge_edits
from kanwu.text.sentences import Passage, passages


class ChineseReader:
    def __init__(self, settings: Settings, dictionary: Dictionary) -> None:
        self._settings = settings
        self._dictionary = dictionary
        self._wording = Wording(settings)
        self.model = load_model(settings.model)

    def passages(self, text: str) -> Iterator[Passage]:
        return passages(text)

    def correct(self, jobs: Sequence[tuple[str, Passage]], level: Level) -> list[list[Edit]]:
        """The edits to each passage of a text, as far as the passage alone can tell."""
        sentences = (Sentence(*job) for job in jobs)
        chinese = {i: sentence for i, sentence in enumerate(sentences) if not sentence.foreign}
        readings = [sentence.reading for sentence in chinese.values()]
        proposed = self.model.corrector.propose(readings, level, self._settings.writer)
        threshold = getattr(self.model.thresholds, level)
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

    def review(self, text: str, found: list[Edit], level: Level) -> list[list[Edit]]:
        """What the whole text leaves of `found` and adds to it, in lists of falling priority."""
        threshold = getattr(self.model.thresholds, level)
        repairs = [edit for edit in found if edit.kind == "redundancy"]
        guesses = guarded(text, [edit for edit in found if edit.kind != "redundancy"])
        sure = merge_edits(repairs, (edit for edit in guesses if edit.confidence >= threshold))
        parts = list(chain.from_iterable(map(split_at_breaks, sure)))
        return [parts, list(punctuation.find(text, level, self._settings.disable))]
