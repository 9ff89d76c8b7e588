"""Corrects grammar with Seq2Edit's tags, in rounds."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kanwu.correctors.changes import compose
from kanwu.correctors.corrector import Change
from kanwu.correctors.grammar.spec import Seq2EditSpec
from kanwu.correctors.grammar.tags import Tags
from kanwu.correctors.manifest import read_vocabulary
from kanwu.correctors.messages import classify
from kanwu.correctors.network import Floats, Network
from kanwu.correctors.pipeline import correctable
from kanwu.correctors.sessions import open_graph
from kanwu.correctors.spec import Calibration
from kanwu.text.edit import Level, Writer


class EditorNetwork(Network):
    def __init__(self, folder: Path, spec: Seq2EditSpec) -> None:
        super().__init__(folder, spec.editor, trunk=spec.tagger)
        self._pointer = open_graph(folder / f"{spec.editor}.pointer.onnx")

    def destinations(self, moving: Floats, states: Floats, distances: NDArray[np.int64]) -> Floats:
        given = {"moving": moving, "states": states, "distances": distances}
        found: Floats = self._pointer.run(None, given)[0]
        return found


class Seq2EditCorrector:
    def __init__(self, folder: Path, spec: Seq2EditSpec) -> None:
        self.spec = spec
        self.tags = Tags(spec, read_vocabulary(folder), EditorNetwork(folder, spec))

    def propose(self, readings: Sequence[str], level: Level, writer: Writer) -> list[list[Change]]:
        least, scale = getattr(self.spec.thresholds, level), getattr(self.spec, writer)
        made: list[list[Change]] = [[] for _ in readings]
        unsettled = correctable(readings, made)
        for _ in range(self.spec.rounds):
            encoded = self.tags.read([*unsettled.values()], writer)
            changed = set()
            for (i, reading), rows in zip(unsettled.items(), encoded, strict=True):
                found = (_calibrated(reading, c, scale) for c in self.tags.changes(reading, rows))
                if sure := [change for change in found if change.confidence >= least]:
                    made[i] = compose(readings[i], made[i], sure)
                    changed.add(i)
            unsettled = {i: r for i, r in correctable(readings, made).items() if i in changed}
        return made


def _calibrated(reading: str, change: Change, calibration: Calibration) -> Change:
    _, rule = classify(reading, change)
    return change._replace(confidence=calibration.confidence(change.confidence, rule))
