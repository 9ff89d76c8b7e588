"""Plants errors in segmented words, at a set rate and with set shares of each kind."""

import re
from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import NamedTuple, get_args

import rjieba

from kanwu.errors import KanwuError
from kanwu.text.chars import HAN_RUN
from kanwu.text.spans import untouchable
from kanwu.train.noise import confusions
from kanwu.train.noise.confusions import Choices, Mined
from kanwu.train.noise.errors import Faulty, Fix, Kind, Replacing, spoil
from kanwu.train.noise.survey import CHARACTER_SETS, WORD_SETS

RATE = 0.1
MAX_RATE = 0.3
"""Errors never stand in neighbouring words, so a much higher rate could not be met."""

SHARES: Mapping[Kind, float] = {
    "homophone": 15,
    "sound": 20,
    "accent": 5,
    "key": 4,
    "shape": 4,
    "kin": 5,
    "mined": 12,
    "random": 1,
    "missing": 12,
    "missing-word": 2,
    "repeat": 4,
    "extra": 9,
    "extra-word": 2,
    "order": 5,
    "comma": 2.5,
}

_OTHER_COMMA = {"，": "、", "、": "，"}
_KINDS_TRIED = 5
_WORDS_TRIED = 24


class _Word(NamedTuple):
    start: int
    text: str
    following: str
    """The next word if it is Chinese and touches this one, or else the next character."""


def replacing(shares: Mapping[Kind, float]) -> dict[Kind, float]:
    """Only the kinds that put one character for another, as a spelling model wants."""
    return {kind: share for kind, share in shares.items() if kind in get_args(Replacing)}


class Noiser:
    """Works on plain text and on readings alike. Only Chinese words and commas are touched."""

    def __init__(self, shares: Mapping[Kind, float] = SHARES, mined: Mined | None = None) -> None:
        self._mined = mined or Mined()
        self._shares = {
            kind: share
            for kind, share in sorted(shares.items())
            if share > 0 and (kind != "mined" or self._mined.risks)
        }
        if not self._shares:
            raise KanwuError("no kind of error is left to plant")

    def plant(self, clean: str, random: Random, rate: float = RATE) -> Faulty:
        """`clean` with an error in about `rate` of its words."""
        words = _segment(clean)
        return self._plant(clean, words, sum(random.random() < rate for _ in words), random)

    def plant_some(self, clean: str, random: Random, count: int) -> Faulty:
        """`clean` with `count` errors, or as many as fit."""
        return self._plant(clean, _segment(clean), count, random)

    def _plant(self, clean: str, words: list[_Word], count: int, random: Random) -> Faulty:
        taken: set[int] = set()
        errors = []
        for _ in range(count):
            for kind in random.choices([*self._shares], [*self._shares.values()], k=_KINDS_TRIED):
                if error := self._place(kind, words, taken, random):
                    errors.append(error)
                    taken.update(range(error.start - 1, error.end + 1))
                    break
        return spoil(clean, errors)

    def confuse(self, char: str, random: Random) -> str | None:
        """A character from one of the confusion sets of `char`, if it has any."""
        sets: dict[Kind, Callable[[str], Choices]] = {**CHARACTER_SETS, "mined": self._mined}
        kinds = [kind for kind in self._shares if kind in sets and sets[kind](char).items]
        if not kinds:
            return None
        (kind,) = random.choices(kinds, [self._shares[kind] for kind in kinds])
        return sets[kind](char).draw(random)

    def _place(self, kind: Kind, words: list[_Word], taken: set[int], random: Random) -> Fix | None:
        """Try the kind on several words, so that one which fits few still gets its share."""
        tried = random.sample(words, min(len(words), _WORDS_TRIED))
        if kind == "mined":
            tried.sort(key=lambda word: random.expovariate(sum(self._risks(word.text))))
        for word in tried:
            spoilt = self._spoil(kind, word, random)
            if spoilt and spoilt[1] is not None and spoilt[1] != spoilt[0]:
                end = word.start + len(spoilt[0])
                if taken.isdisjoint(range(word.start, end)):
                    return _trimmed(word.start, spoilt[0], spoilt[1], kind)
        return None

    def _risks(self, word: str) -> list[float]:
        return [self._mined.risks.get(char, 1e-9) for char in word]

    def _spoil(self, kind: Kind, word: _Word, random: Random) -> tuple[str, str | None] | None:
        """The text that starts at `word`, and what an error of this kind makes of it."""
        _, text, following = word
        at = random.randrange(len(text))
        pair = min(at // 2 * 2, len(text) - 2)

        def put(start: int, size: int, choices: Choices) -> tuple[str, str | None]:
            drawn = choices.draw(random)
            return text, drawn and text[:start] + drawn + text[start + size :]

        if kind in CHARACTER_SETS:
            return put(at, 1, CHARACTER_SETS[kind](text[at]))
        match kind:
            case "homophone" | "kin" if len(text) > 1:
                return put(pair, 2, WORD_SETS[kind](text[pair : pair + 2]))
            case "mined":
                (at,) = random.choices(range(len(text)), self._risks(text))
                return put(at, 1, self._mined(text[at]))
            case "random":
                return put(at, 1, confusions.any_character())
            case "missing" if len(text) > 1 or HAN_RUN.match(following):
                return text, text[:at] + text[at + 1 :]
            case "missing-word" if len(text) == 2 and HAN_RUN.match(following):
                return text, ""
            case "repeat":
                return text, random.choice((text + text, text[: at + 1] + text[at:]))
            case "extra" if random.random() < 0.45:
                return put(at, 1, confusions.grown(text[at]))
            case "extra":
                strays = confusions.function_words, confusions.any_character
                return put(at, 0, random.choices(strays, (3, 2))[0]())
            case "extra-word" if len(text) == 2:
                return put(random.choice((0, 2)), 0, confusions.kin(text))
            case "order" if len(text) > 1 and random.random() < 0.5:
                return put(pair, 2, Choices({text[pair + 1] + text[pair]: 1}))
            case "order" if HAN_RUN.match(following) and len(text + following) <= 4:
                return text + following, following + text
            case "comma" if following in _OTHER_COMMA:
                return text + following, text + random.choice(("", _OTHER_COMMA[following]))
        return None


def chinese_runs(text: str) -> Iterable[re.Match[str]]:
    """The runs of Chinese characters outside URLs, paths and code."""
    skipped = {at for start, end in untouchable(text) for at in range(start, end)}
    return (run for run in HAN_RUN.finditer(text) if run.start() not in skipped)


def _segment(text: str) -> list[_Word]:
    words = []
    for run in chinese_runs(text):
        start, cut = run.start(), rjieba.cut(run[0], False)
        for word, following in zip(cut, [*cut[1:], text[run.end() : run.end() + 1]], strict=True):
            words.append(_Word(start, word, following))
            start += len(word)
    return words


def _trimmed(start: int, right: str, wrong: str, kind: Kind) -> Fix:
    """The change of `right` to `wrong`, without what they share at either end."""
    while right and wrong and right[0] == wrong[0]:
        start, right, wrong = start + 1, right[1:], wrong[1:]
    while right and wrong and right[-1] == wrong[-1]:
        right, wrong = right[:-1], wrong[:-1]
    return Fix(start, start + len(right), wrong, kind)
