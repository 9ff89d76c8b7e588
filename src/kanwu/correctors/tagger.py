"""Corrects with edit taggers.

A quick network screens every sentence. The large one reads a window round each suspect, then reads
each likely edit again as made. A judge weighs the evidence after each step, and a sentence that
was changed goes round once more.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from kanwu.correctors.changes import traced_back
from kanwu.correctors.corrector import Change, apply_changes
from kanwu.correctors.judge import Judge, PlainJudge, Step, read_judge
from kanwu.correctors.manifest import TaggerSpec, read_vocabulary
from kanwu.correctors.network import APPEND, Encoded, Floats, Network
from kanwu.correctors.suspects import Candidate, Reread, Suspects, Window, weigh
from kanwu.text.edit import Level, Writer
from kanwu.text.tokens import LONGEST

_SCREEN_SHARE = 0.35
"""The two networks raise different false alarms, so their mix is more exact than either."""
_FAINT = 0.3
"""Most suspects have less confidence, and few of those prove right. They get half the reach."""
_LEAST_CONFIRMED = 0.04
_REREAD_FROM = 0.6
"""Of the threshold: reading again seldom lifts an edit further than this."""
_REREAD_REACH = 12
_LIKELY = 0.5
_FEW_WINDOWS = 4
_LEARNER_ODDS = 1.5


class TaggerCorrector:
    def __init__(self, folder: Path, spec: TaggerSpec) -> None:
        self.spec = spec
        self.judge: Judge = PlainJudge()
        if spec.judge:
            self.judge = read_judge(folder / spec.judge, [folder / name for name in spec.ngrams])
        self._vocabulary = vocabulary = read_vocabulary(folder)
        self._tagger = Network(folder, spec.tagger)
        self._screen = Network(folder, spec.screen) if spec.screen else None
        if self._screen:
            shares = [_SCREEN_SHARE, 1 - _SCREEN_SHARE]
            self._first_suspects = Suspects(vocabulary, [self._screen], [1])
            self._suspects = Suspects(vocabulary, [self._screen, self._tagger], shares)
        else:
            self._suspects = Suspects(vocabulary, [self._tagger], [1])

    def propose(self, readings: Sequence[str], level: Level, writer: Writer) -> list[list[Change]]:
        changes = self.round(readings, level, writer)
        again = {
            i: fixed
            for i, made in enumerate(changes)
            if made and 0 < len(fixed := apply_changes(readings[i], made)) <= LONGEST
        }
        for i, further in zip(again, self.round([*again.values()], level, writer), strict=True):
            changes[i] = sorted([*changes[i], *traced_back(further, changes[i])])
        return changes

    def round(self, readings: Sequence[str], level: Level, writer: Writer) -> list[list[Change]]:
        """One pass over each reading."""
        threshold = getattr(self.spec.thresholds, level)
        distinct = list(dict.fromkeys(readings))
        windows, likely = self._screened(distinct, getattr(self.spec.suspicion, level), writer)
        ahead = [window.text for window in windows]
        if len(windows) <= _FEW_WINDOWS:
            # These cost mostly the loading of weights, so the edits that will probably be read
            # again are read now, in the same batch.
            ahead += map(_as_made, likely)
        read = self._read(self._tagger, ahead, writer)
        candidates = [
            candidate
            for window in windows
            for candidate in self._suspects.candidates(window.with_rows(read[window.text]))
            if candidate.probability >= _LEAST_CONFIRMED
        ]
        judged = self._judged("confirm", candidates, writer, _REREAD_FROM * threshold)
        candidates = [candidate for candidate, _ in judged]
        unread = (text for text in map(_as_made, candidates) if text not in read)
        read |= self._read(self._tagger, unread, writer)
        for candidate in candidates:
            candidate.reread = _reread(candidate, read[_as_made(candidate)].gate)
        changes: dict[str, list[Change]] = {reading: [] for reading in distinct}
        for candidate, confidence in self._judged("reread", candidates, writer, threshold):
            start, end, made = candidate.start, candidate.end, changes[candidate.reading]
            if not any(start <= other.end and other.start <= end for other in made):
                made.append(Change(start, end, candidate.replacement, confidence))
        return [sorted(changes[reading]) for reading in readings]

    def _judged(
        self, step: Step, candidates: list[Candidate], writer: Writer, least: float
    ) -> list[tuple[Candidate, float]]:
        """The candidates that reach `least`, with their confidence, the surest first."""
        odds = _LEARNER_ODDS if writer == "learner" else 1
        confidences = [weigh(each, odds) for each in self.judge.confidences(step, candidates)]
        kept = (each for each in zip(candidates, confidences, strict=True) if each[1] >= least)
        return sorted(kept, key=lambda each: -each[1])

    def _read(self, network: Network, texts: Iterable[str], writer: Writer) -> dict[str, Encoded]:
        rows = {text: self._vocabulary.encode(text) for text in texts}
        return dict(zip(rows, network.encode([*rows.values()], writer), strict=True))

    def _screened(
        self, readings: list[str], suspicion: float, writer: Writer
    ) -> tuple[list[Window], list[Candidate]]:
        """What the tagger must read, and the edits that the screen already thinks likely."""
        whole = [Window(reading, 0, len(reading), []) for reading in readings]
        if self._screen:
            read = self._read(self._screen, readings, writer)
            whole = [window.with_rows(read[window.text]) for window in whole]
        if not (self._screen and suspicion):
            return whole, []
        candidates = list(chain.from_iterable(map(self._first_suspects.candidates, whole)))
        suspects = self._judged("screen", candidates, writer, suspicion)
        spans: dict[str, list[tuple[int, int]]] = {reading: [] for reading in readings}
        for suspect, confidence in suspects:
            reach = self.spec.reach if confidence >= _FAINT else max(self.spec.reach // 2, 4)
            spans[suspect.reading].append((suspect.start - reach, suspect.end + reach))
        windows = [
            window.part(start, end)
            for window in whole
            for start, end in _joined(spans[window.reading], len(window.reading))
        ]
        return windows, [suspect for suspect, confidence in suspects if confidence >= _LIKELY]


def _as_made(candidate: Candidate) -> str:
    """The corrected words with some context on each side."""
    start, end = candidate.start, candidate.start + len(candidate.replacement)
    return candidate.fixed[max(start - _REREAD_REACH, 0) : end + _REREAD_REACH]


def _reread(candidate: Candidate, gate: Floats) -> Reread:
    """From the gate's rows for `_as_made(candidate)`."""
    before, size = min(candidate.start, _REREAD_REACH), len(candidate.replacement)
    undo = gate[before + 1 : before + 1 + size].max() if size else gate[before, APPEND]
    nearby = gate[:-1][max(before - 1, 0) : before + size + 3].max()
    return Reread(float(nearby), float(undo))


def _joined(spans: list[tuple[int, int]], length: int) -> list[tuple[int, int]]:
    """`spans` within `length`, with those that overlap as one, and no scrap left at either end."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        start, end = 0 if start < 3 else start, length if end > length - 3 else end
        if joined and start <= joined[-1][1]:
            start, end = joined[-1][0], max(joined.pop()[1], end)
        joined.append((start, end))
    return joined
