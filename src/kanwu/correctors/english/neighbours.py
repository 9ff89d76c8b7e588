"""Errors that two neighbouring words show with no network: “a” for “an”, and a doubled word."""

import re
from collections.abc import Iterator

from kanwu.correctors.corrector import Change
from kanwu.correctors.english.lexicon import Lexicon
from kanwu.correctors.english.writing import Written
from kanwu.text.english_words import AUXILIARIES, PREPOSITIONS, word_set

_CONFIDENCE = 0.97
_VOWEL_SOUND = re.compile(
    r"(?!eu|ew|onc?e\b|oneness|oui|uni(?!n)|unanim|unary|u[bfkrstv][aeiou])[aeiou]"
    r"|honest|honou?r|hour|heir"
)
_EITHER = re.compile(r"herb|histor|hotel|homage|habitu|horr|uni[dm]")
"""Speakers differ on these, or the spelling does not tell."""
_AFTER_A_LETTER = AUXILIARIES | PREPOSITIONS | {"and", "or", "if", "as", "also", "equals", "exists"}
"""Before these, “a” is the name of something."""
_NEVER_TWICE = word_set("the a an and of we they he she its their our your are were")


def repeats(sentence: Written) -> Iterator[Change]:
    """Of a longer run none is taken, since that is meant."""
    words = ["", *sentence.lower, ""]
    for at in range(len(sentence.words) - 1):
        before, first, second, after = words[at : at + 4]
        doubled = before != first == second != after and first in _NEVER_TWICE
        if doubled and sentence.words[at + 1] == first:
            yield Change(*sentence.replace(at + 1, 1, ""), _CONFIDENCE, rule="extra.doubled-word")


def article_changes(sentence: Written, lexicon: Lexicon) -> Iterator[Change]:
    """Only before a plain word of the lexicon: an abbreviation may be spelt out."""
    for at, word in enumerate(sentence.words[:-1]):
        following = sentence.words[at + 1]
        if (
            (word in ("a", "an") or (at == sentence.first and word in ("A", "An")))
            and sentence.text[sentence.spans[at].end] == " "
            and following in lexicon.common
            and following not in _AFTER_A_LETTER
            and re.match(r"[^aeiouy]{0,3}[aeiouy]", following)
            and len(following) > 2
            and not _EITHER.match(following)
        ):
            right = "an" if _VOWEL_SOUND.match(following) else "a"
            if right != word.lower():
                yield Change(*sentence.replace(at, 1, right), _CONFIDENCE, rule="grammar.a-an")
