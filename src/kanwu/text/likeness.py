"""How alike two characters sound and look. `kanwu.train.likeness` builds the table."""

from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

TABLE = Path(__file__).with_name("characters.tsv")

_MERGED_INITIALS = (("zh", "z"), ("ch", "c"), ("sh", "s"), ("n", "l"), ("r", "l"), ("f", "h"))


class Facts(NamedTuple):
    """The columns of the table after the character itself."""

    readings: str = ""
    cangjie: str = ""
    corners: str = ""
    series: str = ""
    """The phonetic series: characters that are built on one sound component."""
    look_alikes: str = ""


@cache
def _rows() -> Mapping[str, str]:
    return {line[0]: line[2:] for line in TABLE.read_text("utf-8").splitlines()}


def _facts(char: str) -> Facts:
    return Facts(*_rows().get(char, "").split("\t"))


def readings(char: str) -> tuple[str, ...]:
    """Pinyin without tones, the commonest first."""
    return tuple(_facts(char).readings.split())


def look_alikes(char: str) -> str:
    """The common characters nearest in shape, nearest first."""
    return _facts(char).look_alikes


@cache
def blurred(syllable: str) -> str:
    """`syllable` without the contrasts that many accents lose (zh and z, n and l, -ng and -n)."""
    for initial, merged in _MERGED_INITIALS:
        if syllable.startswith(initial):
            syllable = merged + syllable.removeprefix(initial)
            break
    return syllable.removesuffix("g")


def _syllable_likeness(a: str, b: str) -> float:
    if a == b:
        return 1.0
    if blurred(a) == blurred(b):
        return 0.8
    if OSA.distance(a, b) == 1:
        return 0.6
    return 0.3 if a[0] == b[0] or OSA.distance(blurred(a), blurred(b)) == 1 else 0.0


@lru_cache(1 << 13)
def sound_likeness(a: str, b: str) -> float:
    """1 for the same syllable, 0.8 for an accent, 0.6 for one key, 0.3 for a resemblance."""
    return max((_syllable_likeness(x, y) for x in readings(a) for y in readings(b)), default=0.0)


def shape_of(a: Facts, b: Facts) -> float:
    if not (a.cangjie and b.cangjie):
        return 0.0
    corners = sum(x == y for x, y in zip(a.corners, b.corners, strict=False)) / 5
    series = not set(a.series.split()).isdisjoint(b.series.split())
    return 0.5 * Indel.normalized_similarity(a.cangjie, b.cangjie) + 0.3 * corners + 0.2 * series


@lru_cache(1 << 13)
def shape_likeness(a: str, b: str) -> float:
    """From 0 to 1, by shared components and corner strokes. Look-alikes have about 0.5 or more."""
    return shape_of(_facts(a), _facts(b))
