"""Words, as jieba's dictionary finds them."""

from typing import NamedTuple

import rjieba

from kanwu.text.chars import encodable

NAME_TAGS = frozenset({"nr", "nrfg", "nrt", "ns", "nt", "nz"})


class Word(NamedTuple):
    start: int
    end: int
    tag: str
    """jieba's part of speech, such as nr (a person), ns (a place) or i (an idiom)."""


def words(text: str, *, guess: bool = False) -> list[Word]:
    """Dictionary words and single characters; with `guess`, also likely new words and names."""
    found = []
    start = 0
    for word, tag in rjieba.tag(encodable(text), guess):
        found.append(Word(start, start + len(word), tag))
        start += len(word)
    return found


def covering(found: list[Word], start: int, end: int) -> list[Word]:
    """The words that overlap `start:end`; for an empty span, the word that it falls inside."""
    return [word for word in found if word.start < end and start < word.end]
