"""Cuts English into words and marks, for training and for checking."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kanwu.text.edit import OPAQUE
from kanwu.text.spans import UNTOUCHABLE

_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_PART = rf"\w[\w\u0300-\u036f{_INVISIBLE}]*"
_TOKEN = re.compile(
    rf"(?P<code>(?<!\w)(?:{UNTOUCHABLE.pattern}|[-@#$%&\\./:]{{1,2}}[A-Za-z][\w./-]*(?<!\.))"
    rf"|{OPAQUE}+(?:['’]?s\b|-\w+)?"
    r"|</?[A-Za-z][^<>\n]{0,80}>|\$?\{\{?[^{}\n]{1,80}\}\}?)"
    r"|(?:[A-Za-z]\.){2,}"
    rf"|{_PART}(?:(?:['’‘`´‐‑./\\@=+&-]|::|(?<=\d)[,:](?=\d)|-\r?\n[ \t]*){_PART})*"
    r"(?:(?<=s)['’](?=\s)|\(\)|\(s\)|\+\+)?"
    rf"|\.{{2,}}|--+|[^\s{_INVISIBLE}]"
)
_CODE = re.compile(r"[_\\@=+/(]|::|[A-Za-z]{2}\.\w")
_PLAIN = str.maketrans("’‘`´“”„‐‑", "''''\"\"\"--")
_UNSEEN = re.compile(rf"[\s{_INVISIBLE}]")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = frozenset(["a", "an", "the"])
POSSESSIVES = frozenset(["my", "your", "his", "her", "its", "our", "their", "whose"])
DETERMINERS = ARTICLES | POSSESSIVES
DETERMINERS |= word_set(
    """this that these those some any no every each all another other others many much few fewer
    little less several both"""
)
PREPOSITIONS = word_set(
    """about above across after against along among around as at before behind below between by
    despite down during for from in inside into like near of off on onto out over since through
    throughout to toward towards under until up upon with within without"""
)
SUBJECTS = frozenset(["i", "you", "he", "she", "it", "we", "they", "who", "which"])
PRONOUNS = SUBJECTS | POSSESSIVES
PRONOUNS |= word_set(
    """me him us them whom what mine yours hers ours theirs myself yourself himself herself itself
    ourselves themselves"""
)
MODALS = word_set(
    """will would can could shall should may might must cannot can't won't wouldn't couldn't
    shouldn't i'll we'll you'll"""
)
BE = word_set("be am is are was were been being isn't aren't wasn't weren't i'm it's we're you're")
HAVE = word_set("have has had having haven't hasn't hadn't i've we've you've they've")
DO = frozenset(["do", "does", "did", "don't", "doesn't", "didn't"])
AUXILIARIES = MODALS | BE | HAVE | DO
CONJUNCTIONS = word_set(
    "and or but so because although though if when while where whether than nor"
)
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | PRONOUNS | AUXILIARIES | CONJUNCTIONS
FUNCTION_WORDS |= {"not", "there", "how", "why", "very"}


class Word(NamedTuple):
    """A word or a mark at `start:end`. `text` has straight quotes, and is OPAQUE for any code."""

    text: str
    start: int
    end: int


def find_words(text: str) -> Iterator[Word]:
    for match in _TOKEN.finditer(text):
        word = match[0]
        if match.lastgroup or (_CODE.search(word) and len(word) > 1):
            word = OPAQUE
        elif not (word.isascii() and word.isalpha()):
            word = _UNSEEN.sub("", unicodedata.normalize("NFKC", word.translate(_PLAIN))) or word
        yield Word(word, *match.span())


def split_words(text: str) -> list[str]:
    return [word.text for word in find_words(text)]


def first_word(words: Sequence[str]) -> int:
    """Where the sentence starts, after any opening quotation marks and brackets."""
    return next((at for at, word in enumerate(words) if word not in "\"'(["), 0)


def capitalised(word: str) -> str:
    return word[:1].upper() + word[1:]
