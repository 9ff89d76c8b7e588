"""What a tagger thinks of edits that someone else has made."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from kanwu.correctors.network import APPEND, DELETE, REPLACE, Encoded, Network
from kanwu.correctors.ranking.estimate import Patch
from kanwu.text.tokens import UNK, Vocabulary

_TINY = 1e-7
_MOST_STEPS = 12
"""Of a longer edit only so many steps are read."""


class Belief(NamedTuple):
    """Log probabilities. An edit is a few steps, each of one operation and perhaps a character."""

    mean: float
    least: float
    most: float
    """Of the steps."""
    operations: float
    characters: float
    """The two factors of `mean`."""
    doubt: float
    """That anything is wrong at the edit."""
    nearby: float
    """That anything is wrong within two tokens of it."""


class _Step(NamedTuple):
    row: int
    operation: int
    text: str


def _steps(text: str, patch: Patch) -> Iterator[_Step]:
    """An insertion of several characters is one step, because a tagger adds one thing at a gap."""
    old, new = text[patch.start : patch.end], patch.replacement
    for tag, start, end, first, last in Levenshtein.opcodes(old, new).as_list():
        rows = range(patch.start + start + 1, patch.start + end + 1)
        if tag == "insert":
            yield _Step(patch.start + start, APPEND, new[first:last])
        elif tag == "delete":
            yield from (_Step(row, DELETE, "") for row in rows)
        elif tag == "replace" or old == new:
            yield from (
                _Step(row, REPLACE, char) for row, char in zip(rows, new[first:], strict=False)
            )


class Reader:
    def __init__(
        self, tagger: Network, vocabulary: Vocabulary, phrases: Sequence[str] = ()
    ) -> None:
        self._tagger = tagger
        self._vocabulary = vocabulary
        numbered = enumerate(phrases, len(vocabulary.tokens))
        self._index = vocabulary.index | {phrase: number for number, phrase in numbered}

    def read(self, texts: Sequence[str]) -> dict[str, Encoded]:
        rows = [self._vocabulary.encode(text) for text in texts]
        return dict(zip(texts, self._tagger.encode(rows, "learner"), strict=True))

    def beliefs(
        self, edits: Sequence[tuple[str, Patch]], read: Mapping[str, Encoded]
    ) -> list[Belief]:
        """Of each patch to a text that has been read."""
        steps = [[*_steps(text, patch)][:_MOST_STEPS] for text, patch in edits]
        wanted = {(text, step) for (text, _), own in zip(edits, steps, strict=True) for step in own}
        shares = self._shares(sorted(wanted), read)
        beliefs = []
        for (text, (start, end, _)), own in zip(edits, steps, strict=True):
            gate = read[text].gate[:-1]
            operations = np.log([gate[step.row, step.operation] + _TINY for step in own])
            characters = np.log([shares.get((text, step), 1) + _TINY for step in own])
            both = operations + characters
            doubt = gate[start + 1 : end + 1].sum(1).max() if end > start else gate[start, APPEND]
            nearby = gate[max(start - 1, 0) : end + 3].sum(1).max()
            means = both.mean(), both.min(), both.max(), operations.mean(), characters.mean()
            beliefs.append(Belief(*means, *np.log([doubt + _TINY, nearby + _TINY])))
        return beliefs

    def _shares(
        self, steps: Sequence[tuple[str, _Step]], read: Mapping[str, Encoded]
    ) -> dict[tuple[str, _Step], float]:
        """That each step's text is the right one, if its operation is needed."""
        replaced = [each for each in steps if each[1].operation == REPLACE]
        appended = [each for each in steps if each[1].operation == APPEND]
        none = next(iter(read.values())).states[:0]
        chars, appends = self._tagger.characters(
            *(
                np.vstack([none, *(read[text].states[step.row] for text, step in chosen)])
                for chosen in (replaced, appended)
            )
        )
        shares = {}
        for (text, step), odds in zip(replaced, chars, strict=True):
            odds[self._index.get(text[step.row - 1], UNK)] = 0
            shares[text, step] = odds[self._index.get(step.text, UNK)] / (odds.sum() + _TINY**2)
        for (text, step), odds in zip(appended, appends, strict=True):
            first = self._index.get(step.text[0], UNK)
            shares[text, step] = odds[[first, self._index.get(step.text, first)]].max()
        return shares
