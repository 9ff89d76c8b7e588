"""Corrects with a masked language model, such as MacBERT4CSC: same-length replacements only."""

from collections.abc import Sequence
from pathlib import Path

from kanwu.correctors.corrector import Change
from kanwu.correctors.manifest import MaskedLmSpec, read_vocabulary
from kanwu.correctors.network import Floats, Network
from kanwu.correctors.suspects import weigh_by_likeness
from kanwu.text.chars import is_han
from kanwu.text.edit import Level, Writer


class MaskedLmCorrector:
    def __init__(self, folder: Path, spec: MaskedLmSpec) -> None:
        self._vocabulary = read_vocabulary(folder)
        self._network = Network(folder, spec.network)

    def propose(self, readings: Sequence[str], level: Level, writer: Writer) -> list[list[Change]]:
        rows = self._network.encode([self._vocabulary.encode(text) for text in readings], writer)
        return [
            self._changes(reading, self._network.characters(row.states[1:-1], row.states[:0])[0])
            for reading, row in zip(readings, rows, strict=True)
        ]

    def _changes(self, reading: str, chars: Floats) -> list[Change]:
        changes = []
        for at, (written, token) in enumerate(zip(reading, chars.argmax(1), strict=True)):
            meant = self._vocabulary.tokens[token]
            known = written in self._vocabulary.index
            if meant != written and known and is_han(written) and is_han(meant):
                confidence = weigh_by_likeness(float(chars[at, token]), written, meant)
                changes.append(Change(at, at + 1, meant, confidence))
        return changes
