"""Plants the grammar errors of learners: those seen in real pairs, and their known habits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import Literal, NamedTuple, get_args

import rjieba

from kanwu.correctors.changes import changes_between, moved
from kanwu.scoring.pairs import Pair
from kanwu.text.chars import HAN_CHAR, HAN_RUN
from kanwu.text.tokens import tokenise
from kanwu.text.words import Word, covering, words
from kanwu.train.noise import confusions, habits
from kanwu.train.noise.errors import Faulty, Fix, align, spoil
from kanwu.train.noise.noiser import RATE, Noiser

Shape = Literal["missing", "extra", "wrong", "order", "punctuation"]

_SHARES: dict[Shape, float] = {
    "missing": 33,
    "extra": 20,
    "wrong": 32,
    "order": 7,
    "punctuation": 8,
}
_TYPOS = 0.05
_HABIT = 0.01
"""The risk of a known habit at a place that allows it. Real pairs add to it."""
_LOOSE = 0.002
"""The risk of clipping a word or taking a like one for it, which nearly any word allows."""
_SMOOTHING = 8
_COMMON = 60
_LONGEST_PHRASE = 2
"""In words."""
_PREPOSITIONS = frozenset("在跟和对给从用向比把为与")


class _Slip(NamedTuple):
    """`wrong` in place of `clean[start:end]`."""

    start: int
    end: int
    wrong: str
    risk: float


def shape_of(wrong: str, right: str) -> Shape:
    if not HAN_CHAR.search(wrong + right):
        return "punctuation"
    if moved(wrong, right):
        return "order"
    return "wrong" if wrong and right else "extra" if wrong else "missing"


class LearnerNoiser(Noiser):
    """Learns from `pairs` what goes wrong where, and from `dev` each shape's share."""

    def __init__(self, pairs: Iterable[Pair], dev: Iterable[Pair], typist: Noiser) -> None:
        super().__init__()
        self._typist = typist
        self._seen = _mine(_readings(pairs))
        counted = Counter(
            shape_of(source[start:end], right)
            for source, target in _readings(dev)
            for start, end, right in changes_between(source, target)
        )
        self.shapes = {shape: (counted or _SHARES)[shape] for shape in get_args(Shape)}

    def plant(self, clean: str, random: Random, rate: float = RATE) -> Faulty:
        found = words(clean)
        by_shape: defaultdict[Shape, list[_Slip]] = defaultdict(list)
        for slip in (*self._mined_slips(clean, found), *_habits(clean, found, random)):
            by_shape[shape_of(slip.wrong, clean[slip.start : slip.end])].append(slip)
        taken: list[_Slip] = []
        count = sum(random.random() < rate for _ in found)
        for shape in random.choices([*self.shapes], [*self.shapes.values()], k=count):
            free = [
                slip
                for slip in by_shape[shape]
                if all(slip.end < other.start or other.end < slip.start for other in taken)
            ]
            taken += random.choices(free, [slip.risk for slip in free]) if free else []
        wrong = spoil(clean, (Fix(*slip[:3]) for slip in taken)).text
        return align(self._typist.plant(wrong, random, rate * _TYPOS).text, clean)

    def _mined_slips(self, clean: str, found: Sequence[Word]) -> Iterator[_Slip]:
        for start, _, site in _sites(clean, found):
            for (first, last, wrong), risk in self._seen.get(site, {}).items():
                yield _Slip(start + first, start + last, wrong, risk)


def _readings(pairs: Iterable[Pair]) -> list[tuple[str, str]]:
    return [(tokenise(p.source).reading, tokenise(p.targets[0]).reading) for p in pairs]


def _sites(clean: str, found: Sequence[Word]) -> Iterator[tuple[int, int, str]]:
    """The places where a slip is learnt, and their names: phrases, and gaps between words."""
    for at, word in enumerate(found):
        for last in found[at : at + _LONGEST_PHRASE]:
            yield word.start, last.end, clean[word.start : last.end]
    for left, right in pairwise([Word(0, 0, "x"), *found]):
        yield left.end, left.end, f"{clean[left.start : left.end]} /{right.tag}"
        yield left.end, left.end, f"/{left.tag} {clean[right.start : right.end]}"


def _mine(pairs: Iterable[tuple[str, str]]) -> dict[str, dict[tuple[int, int, str], float]]:
    """For each site's name, the slips made there and how often for how often it occurs."""
    occurs: Counter[str] = Counter()
    slips: defaultdict[str, Counter[tuple[int, int, str]]] = defaultdict(Counter)
    for source, target in pairs:
        found = words(target)
        sites = list(_sites(target, found))
        occurs.update(site for *_, site in sites)
        for first, last, wrong in changes_between(target, source):
            around = covering(found, first, last)
            span = (around[0].start, around[-1].end) if around else (first, last)
            for start, end, site in sites:
                if (start, end) == span:
                    slips[site][first - start, last - start, wrong] += 1
    return {
        site: {
            slip: count / (occurs[site] + _SMOOTHING)
            for slip, count in made.items()
            if count > 1 or _is_word_choice(site, slip[2], occurs[site])
        }
        for site, made in slips.items()
    }


def _is_word_choice(site: str, wrong: str, occurs: int) -> bool:
    """Other slips that were seen only once are mostly parts of a rewriting."""
    return occurs < _COMMON and len(wrong) <= len(site) == 2 and bool(HAN_RUN.fullmatch(site))


def _habits(clean: str, found: Sequence[Word], random: Random) -> Iterator[_Slip]:
    for at, (start, end, tag) in enumerate(found):
        text = clean[start:end]
        following = found[at + 1].tag if at + 1 < len(found) else "x"
        if text in habits.DROPPED or (text == "，" and end < len(clean)):
            yield _Slip(start, end, "", _HABIT)
        if text == "、":
            yield _Slip(start, end, "，", 10 * _HABIT)
        for group in (group for group in habits.CONFUSED if text in group):
            yield _Slip(start, end, random.choice([w for w in group if w != text]), _HABIT)
        for word, (before, after) in habits.NEEDLESS.items():
            if tag in before.split() and (not after or following in after.split()):
                yield _Slip(end, end, word, _HABIT / 10)
        if len(text) == 2 and tag in ("n", "v", "vn", "a", "d") and HAN_RUN.fullmatch(text):
            if random.random() < 0.5:
                cut = random.randrange(start, end)
                yield _Slip(cut, cut + 1, "", 2 * _LOOSE)
            elif (like := confusions.kin(text).draw(random)) and rjieba.tag(like)[0][1] == tag:
                yield _Slip(start, end, like, 4 * _LOOSE)
        yield from _misplaced(clean, found[at:])


def _misplaced(clean: str, rest: Sequence[Word]) -> Iterator[_Slip]:
    """An adverb before its subject or beyond the next word; an adverbial after its verb phrase."""
    clause = HAN_RUN.match(clean, rest[0].start)
    rest = [word for word in rest if clause and word.end <= clause.end()]
    if len(rest) < 2:
        return
    (start, cut, tag), second = rest[:2]
    if (tag, second.tag) in (("r", "d"), ("n", "d"), ("d", "d"), ("d", "v"), ("d", "p")):
        yield _Slip(start, second.end, clean[cut : second.end] + clean[start:cut], _HABIT)
    if clean[start:cut] in _PREPOSITIONS or tag == "t":
        verb = next((word for word in rest[1 + (tag != "t") : 5] if word.tag == "v"), None)
        if verb and (end := rest[-1].end) - verb.start <= 6:
            yield _Slip(start, end, clean[verb.start : end] + clean[start : verb.start], 3 * _HABIT)
