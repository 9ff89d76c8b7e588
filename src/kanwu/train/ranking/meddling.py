"""Edits that a sentence does not need, such as correctors and language models make."""

import re
from random import Random

import rjieba

from kanwu.correctors.network import Network
from kanwu.scoring.merge import Change
from kanwu.text.chars import HAN_RUN, is_han
from kanwu.text.tokens import LONGEST, MASK, Vocabulary
from kanwu.train.noise.confusions import function_words
from kanwu.train.noise.noiser import Noiser

_CLAUSE = re.compile("[^，；。！？,]+[，；。！？,]?")
_VERBATIM = re.compile("[A-Za-z]+|[0-9]+")
_NEGATIONS = "不", "没有", "没", "未"
_MARKS = "，，、。；！"
_FILLINGS = 4


class Meddler:
    def __init__(self, network: Network, vocabulary: Vocabulary) -> None:
        self._network = network
        self._vocabulary = vocabulary
        self._noiser = Noiser()

    def meddle(self, text: str, other: str, random: Random) -> Change | None:
        """One needless edit to `text`, if the kind drawn fits it. `other` lends it words."""
        words = [word for word in rjieba.tokenize(text) if HAN_RUN.fullmatch(word[0])]
        if not words:
            return None
        at = random.randrange(len(words))
        word, start, end = words[at]
        kinds = {"reword": 7, "pad": 3, "cut": 3, "particle": 2, "typo": 2, "swap": 2, "mark": 2}
        kinds |= {"negate": 1, "verbatim": 2, "drop": 2, "add": 1, "replace": 1}
        match random.choices([*kinds], [*kinds.values()])[0]:
            case "reword" if len(word) <= 2:
                return start, end, self._filling(text, start, end, random.choice((1, 2, 2)), random)
            case "pad":
                return start, start, self._filling(text, start, start, random.randint(1, 2), random)
            case "cut":
                return start, end, ""
            case "particle":
                return end, end, function_words().draw(random) or ""
            case "typo":
                wrong, fixes = self._noiser.plant_some(text, random, 1)
                for first, last, right, _ in fixes:
                    return first, first + len(right), wrong[first:last]
            case "swap":
                last = words[min(at + random.randint(1, 3), len(words) - 1)][2]
                return start, last, text[end:last] + word
            case "mark" if text[end : end + 1] in _MARKS:
                return end, min(end + 1, len(text)), random.choice(("", *_MARKS))
            case "mark":
                return end, end, random.choice(_MARKS)
            case "negate":
                for negation in filter(text.__contains__, _NEGATIONS):
                    return (start := text.index(negation)), start + len(negation), ""
                return start, start, random.choice(_NEGATIONS)
            case "verbatim" if found := list(_VERBATIM.finditer(text)):
                chosen = random.choice(found)
                return *chosen.span(), random.choice(("", chosen[0][1:] + "2"))
            case "drop" | "add" | "replace" as kind:
                start, end = random.choice(list(_CLAUSE.finditer(text))).span()
                clause = "" if kind == "drop" else random.choice(_CLAUSE.findall(other) or [""])
                return start, start if kind == "add" else end, clause
        return None

    def _filling(self, text: str, start: int, end: int, size: int, random: Random) -> str:
        """Characters that the network finds fluent in the place of a span, from left to right."""
        filling = ""
        while len(filling) < size:
            before = (text[:start] + filling)[-LONGEST // 8 :]
            row = self._vocabulary.encode(before + text[end : end + LONGEST // 8])
            row[len(before) + 1 : len(before) + 1] = [MASK] * (size - len(filling))
            ((states, *_),) = self._network.encode([row], "native")
            (odds,), _ = self._network.characters(states[[len(before) + 1]], states[:0])
            likeliest = (self._vocabulary.tokens[token] for token in (-odds).argsort()[:_FILLINGS])
            filling += random.choice([*filter(is_han, likeliest)] or ["的"])
        return filling
