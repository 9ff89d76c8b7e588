"""Builds the speller's counts, from symspellpy's dictionaries and from the clean text."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from kanwu.correctors.english.tables import Counts
from kanwu.text.english_words import FUNCTION_WORDS
from kanwu.train.english.lexicon import library_pairs, library_words
from kanwu.train.english.usage import Usage

_LEAST_USES = 3
"""A word that clean text has less often may be a slip of its own."""
_LEAST_PAIR_USES = 10
_TERMS = Path(__file__).with_name("terms.txt")
"""Terms, mostly of computing, that word lists lack."""


def build_counts(usage: Usage) -> Counts:
    """The clean text supplies what the library lacks: contractions, American spellings, terms."""
    lexicon, uses = usage.lexicon, usage.counts
    listed, listed_pairs = library_words(), library_pairs()
    total = _total(listed.values())

    def scaled(count: int) -> int:
        return round(total + 10 * math.log10(count / 2 / size))

    size = uses.total()
    words = {word: count for word, count in listed.items() if lexicon.knows(word)}
    for word, count in uses.items():
        contraction = word.endswith("'s") and word[:-2] in FUNCTION_WORDS
        if word in lexicon.common or contraction or ("'" in word and word in lexicon.proper):
            words[word] = max(words.get(word, 0), scaled(count))
    # The library's pairs were counted in more text than its words, and cover about half of it.
    surplus = _total(listed_pairs.values()) + 3 - total
    found = {pair: scaled(n) for pair, n in usage.pairs.items() if n >= _LEAST_PAIR_USES}
    for pair, count in listed_pairs.items():
        first, second = pair.split()
        found[first, second] = count - surplus
    pairs: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for (first, second), count in found.items():
        if first in words and second in words:
            pairs[first][second] = count
    terms = set(_TERMS.read_text("utf-8").split())
    terms.update(word for word, count in uses.items() if count >= _LEAST_USES)
    unaccented = map(_unaccented, terms)
    unlisted = frozenset(word for word in unaccented if word.isalpha() and not lexicon.knows(word))
    return Counts(words, pairs, total, min(listed_pairs.values()) - surplus, unlisted)


def _total(counts: Iterable[int]) -> int:
    return round(10 * math.log10(sum(10 ** (count / 10) for count in counts)))


def _unaccented(word: str) -> str:
    return unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()
