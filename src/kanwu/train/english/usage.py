"""What the clean text shows of each word: its neighbours, and so its likely part of speech."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, pairwise

from kanwu.correctors.english.lexicon import NOUN_FORMS, Form, Lexicon
from kanwu.text import english_words as english

_BEFORE_NOUNS = (english.DETERMINERS | english.PREPOSITIONS) - {"to", "that", "this", "all", "her"}
_BEFORE_VERBS = english.SUBJECTS | english.MODALS | english.DO
_PERFECT = english.BE | english.HAVE
_ADVERBS = {"not", "also", "never", "always", "just", "often", "still", "already", "ever", "even"}


class Usage:
    def __init__(self, sentences: Iterable[Sequence[str]], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.forms = cache(lexicon.forms)
        words = chain.from_iterable(("", *map(str.lower, words)) for words in sentences)
        self.pairs = Counter(pairwise(words))
        self.counts: Counter[str] = Counter()
        self._verbal: defaultdict[str, float] = defaultdict(float)
        for (first, second), count in self.pairs.items():
            self.counts[second] += count
            verbal = 2 * (first in _BEFORE_VERBS) + (first == "to") - (first in _BEFORE_NOUNS)
            self._verbal[second] += count * verbal

    def form(self, words: Sequence[str], at: int) -> Form | None:
        """A guess at the form of a noun or a verb among `words`, which are in lower case."""
        word = words[at]
        forms = self.forms(word)
        if not forms or (word in english.FUNCTION_WORDS and word not in english.AUXILIARIES):
            return None
        before = governor(words, at)
        noun = next((form for form in NOUN_FORMS if form in forms), None)
        adjective = word in self.lexicon.adjectives
        if "participle" in forms and (before in _PERFECT or not forms & {"past", "base"}):
            return "participle"
        if "ing" in forms:
            return noun if before in english.DETERMINERS else "ing"
        if before not in _BEFORE_VERBS and (noun or adjective) and forms & {"base", "third"}:
            plain = before in _BEFORE_NOUNS or before in self.lexicon.adjectives
            if plain or self._verbal[word] <= (-self.counts[word] / 3 if before == "to" else 0):
                return None if adjective else noun
        verbs: tuple[Form, ...] = ("base", "third", "past")
        return next((form for form in verbs if form in forms), None if adjective else noun)


def governor(words: Sequence[str], at: int) -> str:
    """The word before, or the one before that where an adverb stands between."""
    at -= 1
    while at > 0 and (words[at] in _ADVERBS or words[at].endswith("ly")):
        at -= 1
    return words[at] if at >= 0 else ""
