"""Builds the lexicon: word lists, symspellpy's counts, and lemminflect's inflections."""

import math
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path

from kanwu.correctors.english.lexicon import Lexicon, index_paradigms
from kanwu.text.files import read_lines

_BE = "be,is,was/were,been,being"
_LEAST_LEMMA = 50
"""A lemma with a lower count would only lend false forms to commoner words."""


def library_words() -> dict[str, int]:
    return dict(_library_counts("frequency_dictionary_en_82_765.txt"))


def library_pairs() -> dict[str, int]:
    return dict(_library_counts("frequency_bigramdictionary_en_243_342.txt"))


def _library_counts(name: str) -> Iterator[tuple[str, int]]:
    """The entries of one of symspellpy's dictionaries, with ten times their counts' logarithms."""
    for line in (files("symspellpy") / name).read_text("utf-8-sig").splitlines():
        entry, _, count = line.rpartition(" ")
        yield entry, round(10 * math.log10(int(count)))


def build_lexicon(word_lists: Iterable[str]) -> Lexicon:
    """`word_lists` have a word a line, with the capitals that it needs."""
    import lemminflect  # takes seconds where spaCy is installed

    listed = sorted({word for file in word_lists for word in read_lines(Path(file))})
    counts = library_words()
    words = [word for word in listed if word and not word.endswith("'s")]
    common = {word: counts.get(word, 0) for word in words if word.islower()}
    proper = {word.lower(): word for word in words if word.lower() not in common}
    paradigms, adjectives = [_BE], set[str]()
    for lemma in sorted(common, key=lambda word: -common[word]):
        if common[lemma] < _LEAST_LEMMA or len(lemma) < 2 or lemma == "be":
            continue
        table = lemminflect.getAllInflections(lemma)
        adjectives.update(*(table.get(tag, ()) for tag in ("JJ", "JJR", "JJS")))
        if "VBD" in table:
            table.setdefault("VBN", table["VBD"])
        for tags in (["NNS"], ["VBZ", "VBD", "VBN", "VBG"]):
            if all(tag in table for tag in tags):
                cells = [[form for form in table[tag] if form.isalpha()] for tag in tags]
                if tags == ["NNS"]:  # a mass noun is listed as its own plural too
                    cells = [[form for form in cells[0] if form != lemma] or [lemma]]
                if all(cells):
                    paradigms.append(",".join([lemma, *map("/".join, cells)]))
    return Lexicon(common, proper, index_paradigms(paradigms), frozenset(adjectives))
