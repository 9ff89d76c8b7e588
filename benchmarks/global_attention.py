"""The tables of docs/global-attention.md: a model folder with and without its decoder.

    python benchmarks/global_attention.py MODEL DATA/zh/sighan1?/test.jsonl

As in the paper, the likeliest character is taken at each suspect, with no threshold or guard.
"""

import sys
from collections import Counter
from pathlib import Path

from kanwu.correctors.corrector import apply_changes
from kanwu.correctors.global_attention import GlobalAttentionCorrector
from kanwu.correctors.manifest import read_manifest, read_vocabulary
from kanwu.scoring.pairs import read_pairs
from kanwu.scoring.scores import score
from kanwu.text.tokens import MAX_TOKENS, tokenise

UNMARKED = "的地得"
"""SIGHAN 2013 does not label these, so changes to them are dropped there."""


def main(folder: Path, files: list[Path]) -> None:
    corrector = GlobalAttentionCorrector(folder, read_manifest(folder).corrector)
    vocabulary, lattices = read_vocabulary(folder), corrector.lattices
    for file in files:
        pairs = [(p.source, p.targets[0]) for p in read_pairs(file)]
        pairs = [(tokenise(source).reading, tokenise(right).reading) for source, right in pairs]
        pairs = [(source, right) for source, right in pairs if len(source) == len(right)]
        rows = [vocabulary.encode(source[: MAX_TOKENS - 2]) for source, _ in pairs]
        found = lattices.find(rows, "learner")
        name = file.parent.name
        print(name, len(pairs), "sentences;", coverage(pairs, found, vocabulary.tokens))
        for system, decode in {"tagger": None, "decoder": corrector.decode}.items():
            triples = []
            for (source, right), (lattice, chars) in zip(pairs, found, strict=True):
                changes = lattices.changes(lattice, chars, decode)
                if name == "sighan13":
                    changes = [c for c in changes if source[c.start] not in UNMARKED]
                triples.append((source, [right], apply_changes(source, changes)))
            several = [t for t in triples if sum(map(str.__ne__, t[0], t[1][0], strict=False)) > 1]
            print(row(f"{name} | {system}", triples))
            print(row(f"{name}, {len(several)} with several errors | {system}", several))


def coverage(pairs, found, tokens) -> str:
    """How often the right character is among a position's candidates."""
    counts = Counter()
    for (source, right), (lattice, _) in zip(pairs, found, strict=True):
        offered = dict(zip(lattice.suspects - 1, lattice.candidates, strict=True))
        for at, (written, meant) in enumerate(zip(source, right, strict=True)):
            covered = meant in ([tokens[i] for i in offered[at]] if at in offered else written)
            groups = {"all": True, "wrong": written != meant}
            groups["wrong and suspected"] = written != meant and at in offered
            counts.update((group, covered) for group, member in groups.items() if member)
    return ", ".join(
        f"{group} {counts[group, True] / (counts[group, True] + counts[group, False]):.2%}"
        for group in groups
    )


def row(name: str, triples) -> str:
    s = score(triples, by_position=True)
    parts = s.character_detection, s.character_correction
    parts += s.sentence_detection, s.sentence_correction
    cells = [" / ".join(f"{100 * n:.1f}" for n in (c.precision, c.recall, c.f1)) for c in parts]
    cells += [f"{100 * s.accuracy:.1f}", f"{100 * s.false_positive_rate:.1f}"]
    return f"| {name} | {' | '.join(cells)} |"


if __name__ == "__main__":
    main(Path(sys.argv[1]), list(map(Path, sys.argv[2:])))
