"""Corrects with edit taggers: screen, confirm, judge, and read the result again."""

from collections.abc import Sequence
from pathlib import Path

from kanwu.correctors.corrector import Change
from kanwu.correctors.manifest import TaggerSpec, read_vocabulary
from kanwu.correctors.network import Network
from kanwu.correctors.suspects import Suspects, Window
from kanwu.text.edit import Level, Writer


class TaggerCorrector:
    def __init__(self, folder: Path, spec: TaggerSpec) -> None:
        self.spec = spec
        self.vocabulary = read_vocabulary(folder)
        self.networks = [Network(folder, name) for name in (spec.screen, spec.tagger) if name]
        self.suspects = Suspects(
            self.vocabulary, self.networks, [0.35, 0.65] if spec.screen else [1]
        )

    def propose(self, readings: Sequence[str], level: Level, writer: Writer) -> list[list[Change]]:
        rows = [self.vocabulary.encode(reading) for reading in readings]
        first = self.networks[0].encode(rows, writer)
        chosen = [
            i for i, e in enumerate(first) if e.gate.max() > getattr(self.spec.suspicion, level)
        ]
        later = [network.encode([rows[i] for i in chosen], writer) for network in self.networks[1:]]
        changes: list[list[Change]] = [[] for _ in readings]
        for i, *encoded in zip(chosen, *later, strict=True):
            window = Window(readings[i], 0, len(readings[i]), [first[i], *encoded])
            found = self.suspects.candidates(window)
            for c in sorted(found, key=lambda c: -c.probability - 0.3 * (c.end - c.start)):
                if c.probability >= getattr(self.spec.thresholds, level) and not any(
                    c.start <= other.end and other.start <= c.end for other in changes[i]
                ):
                    changes[i].append(Change(c.start, c.end, c.replacement, c.probability))
            changes[i].sort()
        return changes
