"""How surprising a misspelling is: the cost of its edits, in natural logarithms."""

from functools import cache

_VOWELS = "aeiouy"
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_ALIKE = ("cs", "ck", "sz", "kq", "cq", "gj", "fv", "bv", "bp", "dt", "mn", "lr", "sx")
_SOUNDS = {
    pair
    for one, other in (
        ("f", "ph"),
        ("f", "gh"),
        ("sh", "ti"),
        ("sh", "ci"),
        ("sh", "ch"),
        ("ci", "ti"),
        ("si", "ti"),
        ("x", "ks"),
        ("x", "cc"),
        ("k", "ch"),
        ("y", "ie"),
        ("u", "oo"),
        ("i", "ee"),
        ("i", "ea"),
        ("le", "al"),
    )
    for pair in ((one, other), (other, one))
}
_SPELLINGS = {written: [b for a, b in _SOUNDS if a == written] for written, _ in _SOUNDS}
_KEYS = {
    key: (row, column + row / 2)
    for row, keys in enumerate(_KEYBOARD)
    for column, key in enumerate(keys)
}
_SWAP, _SOUND, _FIRST_LETTER = 4.5, 5.5, 2.0
_ONE_EDIT, _SHORT, _FURTHER = 7.0, 7, 0.35
"""Who misspells a long word once often does so twice, so further edits are cheaper by a share."""


def slip_cost(written: str, meant: str) -> float:
    """Low for what people do: doubled and undoubled letters, vowels, swaps, neighbouring keys."""
    extra = [_extra(written, at) for at in range(len(written))]
    lacking = [_lacking(meant, at) for at in range(len(meant))]
    table = [[0.0] * (len(meant) + 1) for _ in range(len(written) + 1)]
    for j, cost in enumerate(lacking):
        table[0][j + 1] = table[0][j] + cost
    for i, char in enumerate(written):
        above, row = table[i], table[i + 1]
        row[0] = above[0] + extra[i]
        tails = {char, written[max(i - 1, 0) : i + 1]}
        sounds = [(len(tail), other) for tail in tails for other in _SPELLINGS.get(tail, ())]
        for j, other in enumerate(meant):
            best = min(above[j + 1] + extra[i], row[j] + lacking[j], above[j] + _wrong(char, other))
            if i and j and char == meant[j - 1] and other == written[i - 1]:
                best = min(best, table[i - 1][j - 1] + _SWAP)
            for size, spelling in sounds:
                if meant.endswith(spelling, 0, j + 1):
                    best = min(best, table[i + 1 - size][j + 1 - len(spelling)] + _SOUND)
            row[j + 1] = best
    cost = table[-1][-1] + _FIRST_LETTER * (written[0] != meant[0])
    return cost - _FURTHER * max(cost - _ONE_EDIT, 0) * (len(written) > _SHORT)


def _extra(word: str, at: int) -> float:
    if word[at - 1 : at] == word[at]:
        return 4.0
    return 5.5 if word[at] == "e" else 6.5 if word[at] in _VOWELS + "h" else 8.0


def _lacking(word: str, at: int) -> float:
    if word[at] == "'":
        return 1.5
    if word[at - 1 : at] == word[at]:
        return 3.0
    return 4.8 if word[at] in _VOWELS + "h" else 5.8


@cache
def _wrong(char: str, other: str) -> float:
    if char == other:
        return 0.0
    if char in _VOWELS and other in _VOWELS:
        return 5.0
    if char + other in _ALIKE or other + char in _ALIKE:
        return 5.8
    (row, column), (other_row, other_column) = _KEYS.get(char, (9, 9)), _KEYS.get(other, (-9, -9))
    return 7.5 if abs(row - other_row) <= 1 and abs(column - other_column) <= 1 else 10.0
