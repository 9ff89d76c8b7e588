"""What real errors teach: slips to imitate, each kind's share, and how many the sets cover."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import rjieba

from kanwu.errors import KanwuError
from kanwu.text.chars import is_han
from kanwu.train.noise import confusions
from kanwu.train.noise.confusions import Choices, Mined
from kanwu.train.noise.errors import Faulty, Fix, Kind

CHARACTER_SETS: dict[Kind, Callable[[str], Choices]] = {
    "sound": confusions.same_sound,
    "accent": confusions.accent,
    "shape": confusions.same_shape,
    "key": confusions.wrong_key,
}
WORD_SETS: dict[Kind, Callable[[str], Choices]] = {
    "homophone": confusions.homophones,
    "kin": confusions.kin,
}
_PRECEDENCE: tuple[Kind, ...] = ("homophone", "sound", "accent", "shape", "key", "kin")


def find_slips(sentences: Iterable[Faulty]) -> Iterator[tuple[str, str]]:
    """Each right character with the wrong one written. A longer run of them is a rewording."""
    return (
        (fix.right[at - fix.start], text[at])
        for text, fixes in sentences
        for fix in fixes
        if len(fix.right) <= 2
        for at in _replaced(text, fix)
    )


def coverage(sentences: Sequence[Faulty], mined: Mined) -> dict[str, float]:
    """The share of wrong characters that each confusion set holds, and that `any` does."""
    found = [
        _sets_holding(text, fix, at, mined)
        for text, fixes in sentences
        for fix in fixes
        for at in _replaced(text, fix)
    ]
    counts: Counter[str] = Counter(kind for kinds in found for kind in kinds)
    counts["any"] = sum(map(bool, found))
    return {name: counts[name] / max(len(found), 1) for name in (*_PRECEDENCE, "mined", "any")}


def estimate_shares(sentences: Sequence[Faulty], mined: Mined) -> dict[Kind, float]:
    """Each kind's share of the errors. An error that two kinds explain counts half for each."""
    counts: defaultdict[Kind, float] = defaultdict(float)
    for text, fixes in sentences:
        for kinds in _classify(text, fixes, mined):
            for kind in kinds:
                counts[kind] += 1 / len(kinds)
    if not counts:
        raise KanwuError("the pairs hold no errors to estimate the kinds' shares from")
    total = sum(counts.values())
    return {kind: count / total for kind, count in counts.items()}


def _classify(text: str, fixes: list[Fix], mined: Mined) -> Iterator[list[Kind]]:
    added = {fix.right for fix in fixes if fix.start == fix.end}
    moved = added & {text[fix.start : fix.end] for fix in fixes if not fix.right}
    for fix in fixes:
        wrong, right = text[fix.start : fix.end], fix.right
        if wrong in moved or sorted(wrong) == sorted(right):
            yield ["order"]
        elif set(wrong + right) <= set("，、"):
            yield ["comma"]
        elif right in moved or not all(map(is_han, wrong + right)):
            continue
        elif not wrong:
            yield ["missing" if len(right) == 1 else "missing-word"]
        elif right:
            holding = _sets_holding(text, fix, fix.start, mined)
            yield holding[:1] + [kind for kind in holding[1:] if kind == "mined"] or ["random"]
        elif text.endswith(wrong, 0, fix.start) or text.startswith(wrong, fix.end):
            yield ["repeat"]
        else:
            yield ["extra" if len(wrong) == 1 else "extra-word"]


def _replaced(text: str, fix: Fix) -> list[int]:
    """Where `fix` puts one Chinese character for another, other than by changing their order."""
    wrong = text[fix.start : fix.end]
    if len(wrong) != len(fix.right) or sorted(wrong) == sorted(fix.right):
        return []
    pairs = enumerate(zip(wrong, fix.right, strict=True), fix.start)
    return [at for at, (old, new) in pairs if old != new and is_han(old) and is_han(new)]


def _sets_holding(text: str, fix: Fix, at: int, mined: Mined) -> list[Kind]:
    right = text[: fix.start] + fix.right + text[fix.end :]
    spans = [slice(start, start + 2) for start in (at - 1, at) if 0 <= start < len(text) - 1]
    words = [span for span in spans if rjieba.has_word(right[span])]
    holding = {kind for kind, of in CHARACTER_SETS.items() if text[at] in of(right[at]).items}
    for kind, of in WORD_SETS.items():
        if any(text[span] in of(right[span]).items for span in words):
            holding.add(kind)
    by_rule = [kind for kind in _PRECEDENCE if kind in holding]
    return [*by_rule, "mined"] if text[at] in mined(right[at]).items else by_rule
