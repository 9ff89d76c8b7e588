"""The tags that turn a faulty sentence into its right form."""

import heapq
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from kanwu.correctors.english import tags
from kanwu.correctors.english.lexicon import FORMS
from kanwu.correctors.english.tags import KEEP, OTHER, rewrite
from kanwu.text.english_words import AUXILIARIES, first_word
from kanwu.train.english.usage import Usage


class Labelled(NamedTuple):
    words: list[str]
    actions: list[str]
    insertions: list[str]
    """Before each word, and at the end."""


class _Step(NamedTuple):
    """From word `at` of the faulty sentence and word `to` of the right one."""

    at: int
    to: int
    tag: str
    inserts: bool = False


class Labeller:
    def __init__(self, actions: Sequence[str], insertions: Sequence[str], usage: Usage) -> None:
        self._actions, self._insertions = set(actions), set(insertions)
        self._endings = sorted(tag for tag in actions if tag.startswith(tags.ENDING))
        self._usage = usage
        self._changes = cache(self._changes_of)

    def label(self, wrong: Sequence[str], right: Sequence[str]) -> Labelled:
        """A misspelt word is put right, as it will have been when the tagger reads it."""
        result = Labelled(list(wrong), [KEEP] * len(wrong), [KEEP] * (len(wrong) + 1))
        starts = first_word(wrong), first_word(right)
        lower = [word.lower() for word in wrong]
        for at, to, tag, inserts in self._align(lower, [word.lower() for word in right]):
            if inserts:
                result.insertions[at] = tag if result.insertions[at] == KEEP else OTHER
            elif tag == OTHER and wrong[at].isalpha() and not self._usage.lexicon.knows(lower[at]):
                result.words[at] = right[to]
            elif tag != KEEP:
                result.actions[at] = tag
            # The capital of a word that becomes the first, or ceases to be, needs no tag.
            elif wrong[at][0] != right[to][0] and (at == starts[0]) == (to == starts[1]):
                result.actions[at] = tags.CAPITAL if right[to][0].isupper() else tags.LOWER
        return result

    def _align(self, wrong: list[str], right: list[str]) -> tuple[_Step, ...]:
        """The cheapest steps, by Dijkstra's search, which is quick where errors are few."""
        heap: list[tuple[float, int, int, tuple[_Step, ...]]] = [(0, 0, 0, ())]
        seen = set()
        while True:
            cost, at, to, path = heapq.heappop(heap)
            if (at, to) in seen:
                continue
            seen.add((at, to))
            while at < len(wrong) and to < len(right) and wrong[at] == right[to]:
                path += (_Step(at, to, KEEP),)
                at, to = at + 1, to + 1
            if (at, to) == (len(wrong), len(right)):
                return path
            for price, tag, taken, made in self._moves(wrong, right, at, to):
                step = _Step(at, to, tag, inserts=not taken)
                heapq.heappush(heap, (cost + price, at + taken, to + made, (*path, step)))

    def _moves(
        self, wrong: list[str], right: list[str], at: int, to: int
    ) -> Iterator[tuple[float, str, int, int]]:
        """Each with its price, its tag, and how many words it takes and makes."""
        if to < len(right):
            yield (1, right[to], 0, 1) if right[to] in self._insertions else (1.3, OTHER, 0, 1)
        if at < len(wrong):
            yield 1, tags.DELETE, 1, 0
        if at == len(wrong) or to == len(right):
            return
        word, two = wrong[at], " ".join(right[to : to + 2])
        if fitting := self._changes(word).get(right[to]):
            form = self._usage.form(right, to)
            yield 0.9, form if form and form in fitting else fitting[0], 1, 1
        for made, words in ((1, right[to]), (2, two))[: len(right) - to]:
            if tags.WORD + words in self._actions:
                yield 1.1, tags.WORD + words, 1, made
        for tag in tags.PAIR_TAGS if at + 1 < len(wrong) else ():
            made = 2 if tag == tags.SWAP else 1
            result = rewrite(tag, word, wrong[at + 1], self._usage.lexicon)
            if result == " ".join(right[to : to + made]):
                yield 1, tag, 2, made
        yield 1.6, OTHER, 1, 1

    def _changes_of(self, word: str) -> dict[str, list[str]]:
        """The tags that give each other form of `word`. Auxiliaries are replaced as words."""
        changes: dict[str, list[str]] = {}
        for tag in (*FORMS, *self._endings):
            result = rewrite(tag, word, "", self._usage.lexicon)
            if result and not (result in AUXILIARIES and tags.WORD + result in self._actions):
                changes.setdefault(result, []).append(tag)
        return changes
