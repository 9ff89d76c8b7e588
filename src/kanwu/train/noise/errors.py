"""Errors, planted or real, in one form: what would undo each."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from kanwu.scoring.pairs import Pair
from kanwu.text.tokens import tokenise

Replacing = Literal["sound", "accent", "shape", "key", "homophone", "kin", "mined", "random"]
Kind = Literal[
    Replacing, "missing", "missing-word", "repeat", "extra", "extra-word", "order", "comma"
]

_MOST_BY_POSITION = 4


class Fix(NamedTuple):
    """`right` belongs in place of `text[start:end]`."""

    start: int
    end: int
    right: str
    kind: Kind | Literal["mask", "keep", "confused", "real"] = "real"


class Faulty(NamedTuple):
    """A text with errors, and their fixes in order."""

    text: str
    fixes: list[Fix]

    @property
    def fixed(self) -> str:
        return spoil(self.text, self.fixes).text


def spoil(clean: str, errors: Iterable[Fix]) -> Faulty:
    """Make `errors`, which are changes to `clean` that do not overlap."""
    parts: list[str] = []
    fixes = []
    done = shift = 0
    for start, end, wrong, kind in sorted(errors):
        parts += clean[done:start], wrong
        fixes.append(Fix(start + shift, start + shift + len(wrong), clean[start:end], kind))
        done, shift = end, shift + len(wrong) - (end - start)
    return Faulty("".join(parts) + clean[done:], fixes)


def align(source: str, target: str) -> Faulty:
    """The errors of a real pair. Each fix only replaces, only deletes or only inserts."""
    if len(source) == len(target):
        places = [at for at, char in enumerate(source) if char != target[at]]
        if len(places) <= _MOST_BY_POSITION or len(places) == Levenshtein.distance(source, target):
            return Faulty(source, [Fix(a, b, target[a:b]) for a, b in _runs(places)])
    steps = [step for step in Levenshtein.opcodes(source, target) if step.tag != "equal"]
    return Faulty(
        source, [Fix(s.src_start, s.src_end, target[s.dest_start : s.dest_end]) for s in steps]
    )


def _runs(places: list[int]) -> Iterator[tuple[int, int]]:
    starts = (at for at in places if at - 1 not in places)
    return zip(starts, (at + 1 for at in places if at + 1 not in places), strict=True)


def real_errors(pairs: Iterable[Pair]) -> list[Faulty]:
    """The readings of `pairs`, each aligned with its first target."""
    return [
        align(tokenise(pair.source).reading, tokenise(pair.targets[0]).reading)
        for pair in pairs
        if pair.targets
    ]
