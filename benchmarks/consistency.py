"""Scores whole documents against their sentences one by one, and plants inconsistencies in them.

Usage: python benchmarks/consistency.py DOCUMENTS.jsonl
"""

import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from time import process_time
from typing import get_args

from kanwu.checker import consistency
from kanwu.checker.sharing import SharingChecker
from kanwu.scoring.bootstrap import gain_interval
from kanwu.scoring.chinese import ChineseSet
from kanwu.scoring.documents import correct_pairs
from kanwu.scoring.pairs import Pair
from kanwu.text.edit import Kind
from kanwu.text.likeness import readings
from kanwu.text.words import words


def compare(data: ChineseSet) -> None:
    checker = SharingChecker(only=set(get_args(Kind)) - {"punctuation"}, threads=1)
    apart = [Pair(pair.source, pair.targets) for pair in data.pairs]
    whole, single = (data.score(correct_pairs(p, checker.check_many)) for p in (data.pairs, apart))
    low, high = gain_interval(whole.parts, single.parts)
    for name, result in ("documents", whole), ("sentences", single):
        print(f"{name}: F0.5 {100 * result.total.f(0.5):.1f}, {result.total}")
    print(f"95% interval of the gain: {100 * low:.1f} to {100 * high:.1f}")


def slips(text: str, homophones: dict[str, list[str]]) -> Iterator[tuple[str, int, str]]:
    """One in each name or long noun that the text has four times, and one in each 他 or 她."""
    places = defaultdict(list)
    for word in words(text, guess=True):
        kind = "name" if word.tag.startswith("nr") else "term"
        if word.tag[0] == "n" and word.end - word.start > (1 if kind == "name" else 2):
            places[kind, text[word.start : word.end]].append(word)
    for (kind, _), found in places.items():
        start, end, _ = random.choice(found)
        at = random.randrange(start + (kind == "name"), end)
        others = [char for char in homophones.get(sound(text[at]), ()) if char != text[at]]
        if len(found) >= 4 and others:
            yield kind, at, random.choice(others)
    for match in re.finditer("(?<!其)[他她](?![们人])", text):
        yield "pronoun", match.start(), "他" if match[0] == "她" else "她"


def sound(char: str) -> str:
    return "".join(readings(char)[:1])


def plant(texts: list[str]) -> None:
    homophones = defaultdict(list)
    for char, count in Counter("".join(texts)).items():
        if count >= 5 and sound(char):
            homophones[sound(char)].append(char)
    random.seed(0)
    every = [(text, *slip) for text in texts for slip in slips(text, homophones)]
    for level in ("balanced", "thorough"):
        planted, found = Counter[str](), Counter[str]()
        for text, kind, at, char in every:
            edits = consistency.find(text[:at] + char + text[at + 1 :], level)
            planted[kind] += 1
            found[kind] += any(edit.start <= at < edit.end for edit in edits)
        for kind, count in planted.items():
            print(f"{level}, {kind}: {found[kind]} of {count} planted are found")
        start = process_time()
        alarms = sum(len(consistency.find(text, level)) for text in texts)
        cost = 1e6 * (process_time() - start) / sum(map(len, texts))
        print(f"{level}, as they are: {alarms} findings, {cost:.2f} µs a character")


def main(path: Path) -> None:
    data = ChineseSet.read(path)
    runs = groupby(data.pairs, lambda pair: pair.doc)
    plant(["\n\n".join(pair.source for pair in run) for _, run in runs])
    compare(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
