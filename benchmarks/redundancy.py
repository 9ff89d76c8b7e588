"""Counts the built-in redundancy templates, times them, and tries them on clean text.

Usage: python benchmarks/redundancy.py CLEAN.txt  (one sentence a line)
"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from time import process_time

from kanwu.checker.sentence import Sentence
from kanwu.checker.settings import Settings
from kanwu.checker.wording import Wording
from kanwu.correctors.redundancy.templates import Template, load_templates
from kanwu.text.files import read_lines
from kanwu.text.script import simplified_reading
from kanwu.text.sentences import passages
from kanwu.text.words import words


def word_pairs(template: Template) -> Iterator[tuple[str, str]]:
    """The pairs of its first and last words that it finds once they are put in its example.

    Units of measure, and the words between, multiply nothing.
    """
    lists = [each for each in template.pattern.required if "公里" not in each and "，" not in each]
    if len(lists) < 2:
        return
    example = simplified_reading(template.example)
    left, right = (max(filter(example.__contains__, lists[at]), key=len) for at in (0, -1))
    before, _, rest = example.partition(left)
    between, _, after = rest.rpartition(right)
    for first, last in product(lists[0], lists[-1]):
        if any(template.matches(before + first + between + last + after)):
            yield first, last


def main(clean: Path) -> None:
    lines = [line for line in read_lines(clean) if line.strip()]
    sentences = [[Sentence(line, passage) for passage in passages(line)] for line in lines]
    words("词典")  # The model needs the dictionary anyway.
    start = process_time()
    wording = Wording(Settings())
    wording.repairs(sentences[0][0], [], "balanced", lambda _: [], "meaning")
    print(f"start: {1e3 * (process_time() - start):.0f} ms")
    for level in ("balanced", "thorough"):
        start = process_time()
        changed = sum(
            any(wording.repairs(part, [], level, lambda _: [], "meaning").edits for part in parts)
            for parts in sentences
        )
        cost = 1e6 * (process_time() - start) / sum(map(len, lines))
        print(f"{level}: {changed} of {len(lines)} sentences changed, {cost:.2f} µs a character")
    templates = load_templates([])
    print("lines:", len(templates), dict(Counter(each.level for each in templates)))
    print("word pairs:", len({pair for each in templates for pair in word_pairs(each)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
