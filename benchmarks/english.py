"""Measures the embedded English model: ERRANT F0.5, false alarms, calibration and speed.

    python benchmarks/english.py --learner SET... --native SET...

A set is anything that `kanwu score` reads. Documents are checked whole, on one thread. With
harper-py installed, Harper runs beside it.
"""

import argparse
import time
from bisect import bisect_right
from importlib.util import find_spec
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from kanwu import Checker
from kanwu.scoring.documents import correct_pairs
from kanwu.scoring.english.references import EnglishSet
from kanwu.scoring.pairs import Pair
from kanwu.text.edit import apply_edits
from kanwu.text.english_words import split_words

EDGES = [0.5, 0.7, 0.9]


def kanwu(writer, level):
    checker = Checker(language="en", writer=writer, level=level, threads=1)
    return lambda pairs: correct_pairs(pairs, checker.check_many)


def harper():
    """Its first suggestion for each finding."""
    from harper import Language, Linter, SuggestionKind

    linter = Linter()

    def corrected(text):
        lints = linter.lint(text, language=Language.PLAINTEXT)
        edge = len(text)
        for lint in sorted(lints, key=lambda lint: -lint.span.start):
            if lint.suggestions and lint.span.end <= edge:
                first, edge, end = lint.suggestions[0], lint.span.start, lint.span.end
                kept = text[edge:end] * (first.kind == SuggestionKind.INSERT_AFTER)
                text = text[:edge] + kept + first.replacement_text + text[end:]
        return text

    return lambda pairs: [corrected(pair.source) for pair in pairs]


def row(path, gold, name, correct):
    correct([Pair("We recieve it.", ("",))])
    began = time.process_time()
    outputs = correct(gold.pairs)
    speed = len(outputs) / (time.process_time() - began)
    total = gold.score(outputs).total
    both = zip(gold.pairs, outputs, strict=True)
    changed = [output != pair.source for pair, output in both if pair.source in pair.targets]
    return (
        f"| {path.parent.name}/{path.stem} | {name} | {100 * total.precision:.1f} "
        f"| {100 * total.recall:.1f} | {100 * total.f(0.5):.1f} "
        f"| {sum(changed) / max(len(changed), 1):.2%} | {speed:.0f} |"
    )


def calibration(pairs, writer):
    """An edit is right if it brings its sentence's words nearer to a reference's."""
    checker = Checker(language="en", writer=writer, level="thorough", threads=1)
    bins = [[] for _ in range(len(EDGES) + 1)]
    for pair, edits in zip(pairs, checker.check_many(p.source for p in pairs), strict=True):
        for edit in edits:
            before, after = split_words(pair.source), split_words(apply_edits(pair.source, [edit]))
            right = any(
                Levenshtein.distance(after, target) < Levenshtein.distance(before, target)
                for target in map(split_words, pair.targets)
            )
            bins[bisect_right(EDGES, edit.confidence)].append((edit.confidence, right))
    return ", ".join(
        "{:.2f}: {:.2f}".format(*(sum(column) / len(each) for column in zip(*each, strict=True)))
        + f" ({len(each)})"
        for each in bins
        if each
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learner", type=Path, nargs="*", default=[])
    parser.add_argument("--native", type=Path, nargs="*", default=[])
    parser.add_argument("--levels", nargs="*", default=["balanced"])
    parser.add_argument("--calibration", action="store_true")
    options = parser.parse_args()
    print("| Set | System | P | R | F0.5 | Correct sentences changed | Sentences/CPU s |")
    print("| --- " * 7 + "|")
    for writer in ("learner", "native"):
        for path in getattr(options, writer):
            gold = EnglishSet.read(path)
            for level in options.levels:
                print(row(path, gold, f"{writer}, {level}", kanwu(writer, level)), flush=True)
            if find_spec("harper"):
                print(row(path, gold, "Harper", harper()), flush=True)
            if options.calibration:
                print("confidence: share right (edits) ", calibration(gold.pairs, writer))


if __name__ == "__main__":
    main()
