"""Reads the table of what is written for what."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kanwu.correctors.english.lexicon import Lexicon
from kanwu.correctors.english.tags import ENDING, WORD

Words = tuple[str, ...]


class Confusion(NamedTuple):
    """`wrong` is written for `right` in these percentages of the places."""

    right: Words
    wrong: Words
    learner: float
    native: float


class Confusions:
    def __init__(self, lexicon: Lexicon) -> None:
        self.by_word: dict[str, list[Confusion]] = defaultdict(list)
        """Under the first of the right words."""
        self.endings: dict[str, Confusion] = {}
        """Under the tag that makes the error."""
        self.tags: set[str] = set()
        """The tags of words and endings that mend them."""
        self.insertions: set[str] = set()
        for entry in _entries():
            if entry.right[0].startswith("-"):
                right, wrong = entry.right[0][1:], entry.wrong[0][1:]
                self.endings[f"{ENDING}{right}>{wrong}"] = entry
                self.tags.add(f"{ENDING}{wrong}>{right}")
            else:
                for inflected in _inflected(entry, lexicon):
                    self.add(inflected)

    def add(self, entry: Confusion) -> None:
        self.by_word[entry.right[0]].append(entry)
        lacking = [word for word in entry.right if word not in entry.wrong]
        if len(entry.wrong) == 1 and len(lacking) > 1:
            self.tags.add(WORD + " ".join(entry.right))
        elif set(entry.wrong) - set(entry.right):
            self.tags.update(WORD + word for word in lacking)
        else:
            self.insertions.update(lacking)


def _entries() -> Iterator[Confusion]:
    for line in Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            right, cells = line.split("\t")
            for cell in re.split(r"(?<=\d), ", cells):
                wrong, _, rates = cell.rpartition(" ")
                learner, _, native = rates.partition("/")
                words = tuple(wrong.replace("_", "").split())
                yield Confusion(tuple(right.split()), words, float(learner), float(native or 0))


def _inflected(entry: Confusion, lexicon: Lexicon) -> Iterator[Confusion]:
    if not entry.right[0].endswith("*"):
        yield entry
        return
    right, wrong = entry.right[0][:-1], entry.wrong[0][:-1]
    pairs = {right: wrong}
    for form in ("third", "past", "participle", "ing"):
        pairs.setdefault(
            lexicon.inflect(right, form) or right, lexicon.inflect(wrong, form) or wrong
        )
    for right, wrong in pairs.items():
        yield entry._replace(right=(right,), wrong=(wrong,))
