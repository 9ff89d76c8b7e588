"""Runs the exported English tagger on onnxruntime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kanwu.correctors.english.pieces import Row, stacked
from kanwu.correctors.english.tables import NETWORK
from kanwu.correctors.network import Floats, batches_of
from kanwu.correctors.sessions import open_graph
from kanwu.text.edit import Writer


class EnglishNetwork:
    def __init__(self, folder: Path) -> None:
        self._graph = open_graph(folder / f"{NETWORK}.onnx")

    def tag(self, rows: Sequence[Row], writer: Writer) -> list[tuple[Floats, Floats]]:
        """For the last sentence of each row, the chances of its words' and of its gaps' tags."""
        tagged = {}
        for batch, width in batches_of([len(row.ids) for row in rows]):
            ids, traits = stacked([rows[i] for i in batch], width)
            learner = np.full(len(batch), writer == "learner", np.int64)
            inputs = {"ids": ids, "traits": traits, "learner": learner}
            actions, insertions = self._graph.run(None, inputs)
            offset = 0
            for i in batch:
                starts = offset + np.array(rows[i].starts[-1])
                tagged[i] = actions[starts[:-1]], insertions[starts]
                offset += len(rows[i].ids)
        return [tagged[i] for i in range(len(rows))]
