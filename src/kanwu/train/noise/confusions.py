"""What a writer may put in place of a character or a word, and how likely each is."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import accumulate
from random import Random

import rjieba
from rapidfuzz.distance import OSA

from kanwu.correctors.manifest import EMBEDDED, read_vocabulary
from kanwu.text.chars import is_han
from kanwu.text.likeness import blurred, look_alikes, readings

_COMMON = 5000
_SET_SIZE = 40
_WORD_PARTS = 16
"""How many sound-alikes of each character are tried in the search for a homophone."""
_LEAST_WORD_COUNT = 30
_SECOND_READING = 0.1
_PARTICLES = "的地得"
_FUNCTION_WORDS = "的了是在和有也就都对把被着地得将为与个一到上中会要能很过而等"


class Choices:
    """Strings to draw from by weight, the likeliest first."""

    def __init__(self, weights: Mapping[str, float], without: str = "") -> None:
        self.items = sorted(weights.keys() - {without}, key=lambda item: (-weights[item], item))
        self._totals = list(accumulate(weights[item] for item in self.items))

    def draw(self, random: Random) -> str | None:
        return random.choices(self.items, cum_weights=self._totals)[0] if self.items else None


def _likeliest(weights: Mapping[str, float], without: str) -> Choices:
    return Choices({item: weights[item] for item in Choices(weights, without).items[:_SET_SIZE]})


@cache
def _frequencies() -> dict[str, float]:
    """Of the common simplified characters, from their rank in the model's vocabulary."""
    tokens = read_vocabulary(EMBEDDED).tokens
    chars = [char for char in tokens if is_han(char) and char.encode("gb2312", "ignore")]
    return {char: math.exp(-rank / 900) / (rank + 10) for rank, char in enumerate(chars[:_COMMON])}


def frequency(char: str) -> float:
    return _frequencies().get(char, 1e-6)


def _syllables(char: str) -> dict[str, float]:
    shares = {each: _SECOND_READING if i else 1.0 for i, each in enumerate(readings(char))}
    return shares | {"de": 1.0} if char in _PARTICLES else shares


@cache
def _by_syllable() -> dict[str, dict[str, float]]:
    table: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for char, often in _frequencies().items():
        for syllable, share in _syllables(char).items():
            table[syllable][char] = (often * share) ** 0.6
    return dict(table)


@cache
def _near(syllable: str) -> dict[str, list[str]]:
    """The syllables that an accent makes of this one, and those that one wrong key does."""
    others = [other for other in _by_syllable() if other != syllable]
    accents = [other for other in others if blurred(other) == blurred(syllable)]
    keys = [other for other in others if OSA.distance(other, syllable) == 1]
    return {"sound": [syllable], "accent": accents, "key": sorted(set(keys) - set(accents))}


def _sounding(char: str, nearness: str) -> Choices:
    weights: defaultdict[str, float] = defaultdict(float)
    for syllable, share in _syllables(char).items():
        for near in _near(syllable)[nearness]:
            for other, weight in _by_syllable().get(near, {}).items():
                weights[other] += share * weight
    return _likeliest(weights, char)


@cache
def same_sound(char: str) -> Choices:
    return _sounding(char, "sound")


@cache
def accent(char: str) -> Choices:
    return _sounding(char, "accent")


@cache
def wrong_key(char: str) -> Choices:
    return _sounding(char, "key")


@cache
def same_shape(char: str) -> Choices:
    alike = enumerate(look_alikes(char))
    return Choices({other: frequency(other) ** 0.3 / (rank + 2) for rank, other in alike})


def _words(candidates: Iterable[str], least: int = 0) -> dict[str, float]:
    counts = {word: rjieba.suggest_freq(word) for word in filter(rjieba.has_word, candidates)}
    return {word: count**0.55 for word, count in counts.items() if count >= least}


@lru_cache(1 << 16)
def homophones(word: str) -> Choices:
    """What a pinyin input method offers beside a word of two characters."""
    same = [[char, *same_sound(char).items[:_WORD_PARTS]] for char in word]
    near = [accent(char).items[: _WORD_PARTS // 2] for char in word]
    weights: dict[str, float] = {}
    for firsts, seconds, share in (
        (near[0], same[1], 0.3),
        (same[0], near[1], 0.3),
        (same[0], same[1], 1.0),
    ):
        found = _words([first + second for first in firsts for second in seconds])
        weights |= {other: share * weight for other, weight in found.items()}
    return _likeliest(weights, word)


@cache
def _starting(char: str) -> dict[str, float]:
    return _words([char + other for other in _frequencies()], _LEAST_WORD_COUNT)


@cache
def _ending(char: str) -> dict[str, float]:
    return _words([other + char for other in _frequencies()], _LEAST_WORD_COUNT)


@lru_cache(1 << 16)
def kin(word: str) -> Choices:
    """The words that differ from a word of two characters in only one."""
    return _likeliest(_starting(word[0]) | _ending(word[1]), word)


@cache
def grown(char: str) -> Choices:
    """The words of two characters that hold this one."""
    return _likeliest(_starting(char) | _ending(char), char)


@cache
def any_character() -> Choices:
    return Choices({char: often**0.7 for char, often in _frequencies().items()})


@cache
def function_words() -> Choices:
    return Choices({char: frequency(char) ** 0.7 for char in _FUNCTION_WORDS})


class Mined:
    """The characters that real writers have put for each right one."""

    def __init__(self, slips: Iterable[tuple[str, str]] = ()) -> None:
        """`slips` are pairs of a right character and a wrong one."""
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for right, wrong in slips:
            counts[right][wrong] += 1
        self._sets = {right: Choices(seen) for right, seen in counts.items()}
        self.risks = {
            right: (seen.total() / (frequency(right) + 2e-4)) ** 0.8
            for right, seen in counts.items()
        }
        """How often each character is mistyped for how often it is written, to no set scale."""

    def __call__(self, char: str) -> Choices:
        return self._sets.get(char) or Choices({})
