"""Finds the words that the user wants left alone."""

import string
from collections.abc import Iterable

from kanwu.correctors.search import Search
from kanwu.text.chars import HAN_CHAR, TWO_LETTERS
from kanwu.text.english_spacing import Flowed
from kanwu.text.spans import Span

_FOLDED = str.maketrans(string.ascii_uppercase + "’", string.ascii_lowercase + "'")


class Allowed:
    """An entry with no Chinese in it matches whole words, in any case and however it is wrapped."""

    def __init__(self, words: Iterable[str]) -> None:
        words = set(words)
        english = {word for word in words if not HAN_CHAR.search(word)}
        self._chinese = Search(words - english)
        folded = {Flowed(word).text.translate(_FOLDED) for word in english}
        self._english = Search(folded) if folded else None

    def spans(self, text: str) -> list[Span]:
        """Sorted. They may overlap."""
        spans = self._chinese.spans(text)
        if self._english:
            flowed = Flowed(text)
            for start, end, _ in self._english.hits(flowed.text.translate(_FOLDED)):
                if not any(at and TWO_LETTERS.match(flowed.text, at - 1) for at in (start, end)):
                    spans.append((flowed.origin(start), flowed.origin(end)))
        return sorted(spans)
