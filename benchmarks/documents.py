"""The tables of docs/documents.md: English model folders on whole documents.

    python benchmarks/documents.py DATA CACHE runs/document-baseline runs/document-multi-enc-dec@2

Gains are over the first folder. `@n` gives a model n sentences of context on each side, in place of
its own. CACHE keeps each model's counts, so empty it when a model changes.
"""

import argparse
import json
import pickle
import shutil
import tempfile
import time
from functools import cache
from itertools import groupby
from pathlib import Path
from random import Random

from kanwu import Checker
from kanwu.scoring.blocks import in_units
from kanwu.scoring.bootstrap import gain_interval, interval
from kanwu.scoring.comparison import compare_blocks
from kanwu.scoring.counts import Counts
from kanwu.scoring.data_set import read_references
from kanwu.scoring.documents import correct_pairs
from kanwu.scoring.english.references import EnglishSet
from kanwu.scoring.pairs import as_pair

SETS = {
    "BEA-dev": "en-research/wi+locness/json/?.dev.json",
    "FCE-test": "en-research/fce/json/fce.test.json",
    "CoNLL-2014": "en/conll2014/test.jsonl",
}
TYPES = "VERB:TENSE", "VERB:SVA", "PRON"


@cache
def sample(data: Path, pattern: str, size: int) -> EnglishSet:
    """Whole documents, drawn until there are `size` sentences."""
    sentences = read_references(sorted(data.glob(pattern)))
    documents = [list(run) for _, run in groupby(sentences, lambda each: as_pair(each).doc)]
    Random(0).shuffle(documents)
    drawn = []
    while documents and len(drawn) < size:
        drawn += documents.pop()
    return EnglishSet(drawn)


def open_checker(model: str, scratch: Path) -> Checker:
    folder, _, context = model.partition("@")
    manifest = json.loads(Path(folder, "manifest.json").read_text())
    if context:
        manifest["corrector"] |= {"before": int(context), "after": int(context)}
    shutil.copytree(folder, scratch, dirs_exist_ok=True)
    (scratch / "manifest.json").write_text(json.dumps(manifest))
    checker = Checker(model=scratch, language="en", writer="learner", level="thorough", threads=1)
    checker.check("This loads the model.")
    return checker


def measure(model: str, gold: EnglishSet) -> dict:
    with tempfile.TemporaryDirectory() as scratch:
        checker = open_checker(model, Path(scratch))
        began = time.process_time()
        outputs = correct_pairs(gold.pairs, checker.check_many)
        result = {"seconds": time.process_time() - began, "sentences": len(outputs)}
    both = gold.edits(outputs, types=True), gold.references(types=True)
    for unit in ("sentence", "document"):
        result[unit] = compare_blocks(*(in_units(blocks, unit) for blocks in both))
    return result


def f05(parts: list[Counts]) -> float:
    return 100 * sum(parts, Counts()).f(0.5)


def report(results: dict[str, dict[str, dict]]) -> None:
    first = next(iter(results.values()))
    for name, result in first.items():
        print(f"{name}: {result['sentences']} sentences, {len(result['document'].parts)} documents")
    print("\nModel | F0.5 by sentence / by document (its interval), for each set")
    for model, sets in results.items():
        cells = []
        for result in sets.values():
            low, high = (100 * end for end in interval(result["document"].parts))
            scores = (f05(result[unit].parts) for unit in ("sentence", "document"))
            cells.append("{:.1f} / {:.1f} ({:.1f} to {:.1f})".format(*scores, low, high))
        print(f"| {Path(model).name} | {' | '.join(cells)} |")
    print(f"\nAll sets | P | R | F0.5 | Gain | {' | '.join(TYPES)} | Sentences a CPU second")
    base = [part for result in first.values() for part in result["document"].parts]
    for model, sets in results.items():
        scored = [result["document"] for result in sets.values()]
        parts = [part for each in scored for part in each.parts]
        total, (low, high) = sum(parts, Counts()), gain_interval(parts, base)
        cells = [f"{100 * n:.1f}" for n in (total.precision, total.recall, total.f(0.5))]
        cells.append(f"{f05(parts) - f05(base):+.1f} ({100 * low:+.1f} to {100 * high:+.1f})")
        cells += [f"{f05([each.of_type(name) for each in scored]):.1f}" for name in TYPES]
        count, seconds = (sum(r[key] for r in sets.values()) for key in ("sentences", "seconds"))
        print(f"| {Path(model).name} | {' | '.join(cells)} | {count / seconds:.0f} |")
    wanted = ([result["document"].of_type(name) for result in first.values()] for name in TYPES)
    print("Errors of those types:", [sum(c.tp + c.fn for c in counts) for counts in wanted])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--sentences", type=int, default=800, help="of each set")
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    results = {model: {} for model in args.models}
    for model, sets in results.items():
        for name in args.sets:
            file = args.cache / f"{Path(model).name} {name} {args.sentences}.pickle"
            if not file.exists():
                gold = sample(args.data, SETS[name], args.sentences)
                file.write_bytes(pickle.dumps(measure(model, gold)))
            sets[name] = pickle.loads(file.read_bytes())
    report(results)


if __name__ == "__main__":
    main()
