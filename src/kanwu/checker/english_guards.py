"""Lowers the odds of edits to English that the rest of the document speaks against."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from kanwu.checker.guards import weighed
from kanwu.correctors.english.rules import MISSPELT
from kanwu.text.edit import Edit, Writer

_REPEATED: dict[Writer, float] = {"native": 0.03, "learner": 0.5}
"""The odds of respelling a word fall by this for each other context in which the text has it."""
_REACH = 3000
_USUAL_GAP = 300
"""Characters for each finding, in text whose confidences need no change."""
_LEAST_ODDS = 0.25
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*")


def guarded(text: str, edits: Sequence[Edit], writer: Writer) -> Iterator[Edit]:
    terms = {edit.original.lower() for edit in edits if edit.rule == MISSPELT}
    contexts = _contexts(text, terms) if terms else {}
    starts = [edit.start for edit in edits]
    for edit in edits:
        odds = _density(starts, edit.start, len(text))
        if edit.rule == MISSPELT:
            odds *= _REPEATED[writer] ** max(len(contexts.get(edit.original.lower(), ())) - 1, 0)
        yield weighed(edit, odds)


def _contexts(text: str, terms: set[str]) -> dict[str, set[tuple[str, str]]]:
    """The words on each side of every use, also inside identifiers. A pasted sentence is one."""
    words = ["", *map(str.lower, _WORD.findall(text)), ""]
    contexts = defaultdict(set)
    for at, word in enumerate(words):
        if word in terms:
            contexts[word].add((words[at - 1], words[at + 1]))
    return contexts


def _density(starts: Sequence[int], at: int, size: int) -> float:
    """Where the text around has few findings, it was written with care."""
    first, last = max(at - _REACH, 0), min(at + _REACH, size)
    found = bisect_left(starts, last + 1) - bisect_left(starts, first)
    return max(min(found * _USUAL_GAP / max(last - first, 1), 1), _LEAST_ODDS)
