"""What a tagger thinks of edits that someone else has made."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from kanwu.correctors.network import APPEND, DELETE, REPLACE, Floats, Network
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
    def __init__(self, tagger: Network, vocabulary: Vocabulary, phrases: Sequence[str]) -> None:
        self._tagger = tagger
        self._vocabulary = vocabulary
        numbered = enumerate(phrases, len(vocabulary.tokens))
        self._index = vocabulary.index | {phrase: number for number, phrase in numbered}

    def read(self, text: str, patches: Sequence[Patch]) -> tuple[Floats, list[Belief]]:
        """The probability of an error at [CLS] and at each token, and a belief in each patch."""
        ((states, gate),) = self._tagger.encode([self._vocabulary.encode(text)], "learner")
        gate, doubts = gate[:-1], gate[:-1].sum(1)
        steps = [[*_steps(text, patch)][:_MOST_STEPS] for patch in patches]
        shares = self._shares(text, sorted(set(chain.from_iterable(steps))), states)
        beliefs = []
        for (start, end, _), own in zip(patches, steps, strict=True):
            operations = np.log([gate[step.row, step.operation] + _TINY for step in own])
            characters = np.log([shares.get(step, 1) + _TINY for step in own])
            both = operations + characters
            doubt = doubts[start + 1 : end + 1].max() if end > start else gate[start, APPEND]
            nearby = doubts[max(start - 1, 0) : end + 3].max()
            means = both.mean(), both.min(), both.max(), operations.mean(), characters.mean()
            beliefs.append(Belief(*means, *np.log([doubt + _TINY, nearby + _TINY])))
        return doubts.clip(1e-6, 1), beliefs

    def _shares(self, text: str, steps: Sequence[_Step], states: Floats) -> dict[_Step, float]:
        """That each step's text is the right one, if its operation is needed."""
        replaced = [step for step in steps if step.operation == REPLACE]
        appended = [step for step in steps if step.operation == APPEND]
        chars, appends = self._tagger.characters(
            *(states[[step.row for step in chosen]] for chosen in (replaced, appended))
        )
        shares = {}
        for step, odds in zip(replaced, chars, strict=True):
            odds[self._index.get(text[step.row - 1], UNK)] = 0
            shares[step] = odds[self._index.get(step.text, UNK)] / (odds.sum() + _TINY**2)
        for step, odds in zip(appended, appends, strict=True):
            first = self._index.get(step.text[0], UNK)
            shares[step] = odds[[first, self._index.get(step.text, first)]].max()
        return shares
