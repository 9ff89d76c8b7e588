"""Proposes templates from corrected pairs and from questions, and tries them on clean text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from kanwu.correctors.redundancy.finder import Finder
from kanwu.correctors.redundancy.patterns import LONGEST_GAP, STOPS, Pattern
from kanwu.correctors.redundancy.templates import Template, word_joints
from kanwu.text.chars import HAN, HAN_RUN
from kanwu.text.likeness import readings
from kanwu.text.script import simplified_reading, simplify
from kanwu.text.spans import Span

_LONGEST_PART = 6
_LONGEST_SENTENCE = 200
_CONTEXT = 3
_CLAUSE = re.compile(f"[^{STOPS}]+")
_QUESTION = re.compile(
    r"(?:请问)?(.+?)[，\s]*(?:这句话?|这样说|这种说法)?[，\s]*(?:是不是|是否|算不算|有没有|是|算|有|能不能|能|可以)?"
    r"(?:病句|语病|语义重复|重复|连用|一起用|同时使用|句式杂糅)[吗么呢啊]?[？?。\s]*"
)
_TWO_WORDS = re.compile(
    f"([{HAN}]{{1,{_LONGEST_PART}}}?)(?:[….。·~～、+\\s]+|[和与跟])([{HAN}]{{1,{_LONGEST_PART}}})…*"
)
_NO_QUOTES = str.maketrans("", "", "“”\"‘’'「」")


class Sighting(NamedTuple):
    """A faulty wording, with the patterns that could explain it."""

    example: str
    patterns: dict[str, str]
    """Each with its surroundings, since copies of one sentence are no further evidence."""
    certain: bool = False
    """Whether it names the two words itself."""


class Proposal(NamedTuple):
    template: Template
    support: int
    alarms: int


def from_pair(source: str, target: str) -> Sighting | None:
    """If the correction only deletes words: those, with each other word of their clause."""
    old, new = simplified_reading(source), simplified_reading(target)
    size = len(old) - len(new)
    if not 0 < size <= _LONGEST_PART or len(old) > _LONGEST_SENTENCE:
        return None
    joints, patterns = word_joints(old), {}
    for start in range(len(new) - Postfix.similarity(old, new), Prefix.similarity(old, new) + 1):
        gone = start, start + size
        if not HAN_RUN.fullmatch(old, *gone) or joints.isdisjoint(gone):
            continue
        for word in _words(old, joints | {*gone}, start):
            left, right = sorted([gone, word])
            apart = right[0] - left[1]
            repeat = old[slice(*word)] == old[slice(*gone)]
            if not repeat and (apart == 0 or (0 < apart <= LONGEST_GAP and word[1] - word[0] > 1)):
                parts = (f"[{old[a:b]}]" if (a, b) == gone else old[a:b] for a, b in (left, right))
                patterns[("…" if apart else "").join(parts)] = _around(old, left, right)
    return Sighting(" ".join(source.split()), patterns) if patterns else None


def from_question(question: str) -> Sighting | None:
    """From “大约……左右是病句吗”, or the same question about a phrase or a whole sentence."""
    asked = len(question) <= _LONGEST_SENTENCE and _QUESTION.fullmatch(simplify(question.strip()))
    if not asked:
        return None
    phrase = re.sub("[”」][“「]", "、", asked[1]).translate(_NO_QUOTES).strip()
    if len(phrase) <= 3 * _LONGEST_PART and (named := _TWO_WORDS.fullmatch(phrase)):
        left, right = named.groups()
        return Sighting(f"{left}……{right}", {f"{{{left}}}…[{right}]": phrase}, certain=True)
    reading = simplified_reading(phrase)
    joints, patterns = word_joints(reading), {}
    for clause in _CLAUSE.finditer(reading):
        found = [(a, b) for a, b in _words(reading, joints, clause.start()) if b - a > 1]
        for first, second in combinations(found, 2):
            gap = "…" * (first[1] < second[0])
            pattern = f"{{{reading[slice(*first)]}}}{gap}[{reading[slice(*second)]}]"
            patterns[pattern] = _around(reading, first, second)
    return Sighting(" ".join(phrase.split()), patterns, len(patterns) == 1) if patterns else None


def _words(reading: str, joints: set[int], at: int) -> Iterator[Span]:
    """The Chinese words of the clause that has the character `at`."""
    clause = next(each for each in _CLAUSE.finditer(reading) if at < each.end())
    inside = sorted(joint for joint in joints if clause.start() <= joint <= clause.end())
    return (span for span in pairwise(inside) if HAN_RUN.fullmatch(reading, *span))


def _around(reading: str, left: Span, right: Span) -> str:
    return reading[max(left[0] - _CONTEXT, 0) : right[1] + _CONTEXT]


class Miner:
    def __init__(
        self, sightings: Iterable[Sighting], known: Sequence[Template], least: int
    ) -> None:
        """A pattern needs `least` different sightings that `known` does not explain."""
        finder = Finder(known)
        self._least = least
        self._seen: defaultdict[str, list[Sighting]] = defaultdict(list)
        for sighting in (
            s for s in sightings if not any(finder.matches(simplified_reading(s.example)))
        ):
            for pattern in sighting.patterns:
                self._seen[pattern].append(sighting)

    def candidates(self) -> list[Template]:
        """Those with enough support that match their own example."""
        supported = (p for p, seen in self._seen.items() if self._support(p, seen))
        return list(filter(None, map(self._template, supported)))

    def proposals(self, passed: Mapping[Template, int]) -> Iterator[Proposal]:
        """The best supported first, leaving out one whose sightings others have explained.

        `passed` has each template's alarms on clean text.
        """
        explained: set[str] = set()

        def support(template: Template) -> int:
            pattern = template.pattern.text
            left = [each for each in self._seen[pattern] if each.example not in explained]
            return self._support(pattern, left)

        ids: Counter[str] = Counter()
        for template in sorted(
            passed, key=lambda t: (-support(t), passed[t], "…" in t.pattern.text)
        ):
            if count := support(template):
                explained.update(each.example for each in self._seen[template.pattern.text])
                ids[template.id] += 1
                number = f"-{ids[template.id]}" * (ids[template.id] > 1)
                yield Proposal(template._replace(id=template.id + number), count, passed[template])

    def _support(self, pattern: str, seen: list[Sighting]) -> int:
        """The number of different sightings, or 0 if they are too few."""
        count = len({each.patterns[pattern] for each in seen})
        return count if count >= self._least or any(each.certain for each in seen) else 0

    def _template(self, pattern: str) -> Template | None:
        words = HAN_RUN.findall(pattern)
        name = "-".join("".join((*readings(char), "x")[0] for char in word) for word in words)
        reason = "“{}”和“{}”不宜连用".format(*words)
        template = Template(f"mined.{name}", "thorough", "style", Pattern(pattern, {}), reason)
        examples = sorted((each.example for each in self._seen[pattern]), key=len)
        matched = (each for each in examples if any(template.matches(simplified_reading(each))))
        return next((template._replace(example=example) for example in matched), None)


def alarms(templates: Sequence[Template], clean: Iterable[str]) -> tuple[Counter[Template], int]:
    """How many of the sentences each template fires on, and how many sentences there are."""
    finder, fired, total = Finder(templates), Counter[Template](), 0
    for sentence in clean:
        fired.update({template for template, _ in finder.matches(simplified_reading(sentence))})
        total += 1
    return fired, total
