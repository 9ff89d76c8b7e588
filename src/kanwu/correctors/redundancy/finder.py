"""Matches many templates in one pass over a sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kanwu.correctors.redundancy.patterns import Match
from kanwu.correctors.redundancy.templates import Template
from kanwu.correctors.search import Search


class Finder:
    """Searches for all the templates' words at once, and tries those whose words are there."""

    def __init__(self, templates: Sequence[Template]) -> None:
        self._templates = templates
        self._by_word: defaultdict[str, list[int]] = defaultdict(list)
        for index, template in enumerate(templates):
            for word in max(template.pattern.required, key=_rarity):
                self._by_word[word].append(index)
        self._search = Search(self._by_word)

    def matches(self, reading: str) -> Iterator[tuple[Template, Match]]:
        """In the order of the templates, and perhaps overlapping."""
        hits = self._search.hits(reading)
        for index in sorted({index for _, _, word in hits for index in self._by_word[word]}):
            template = self._templates[index]
            if all(any(map(reading.__contains__, words)) for words in template.pattern.required):
                yield from ((template, match) for match in template.matches(reading))


def _rarity(words: tuple[str, ...]) -> tuple[int, int]:
    return min(2, *map(len, words)), -len(words)
