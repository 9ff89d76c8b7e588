"""Runs an exported encoder-decoder on onnxruntime, one sentence at a time."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from kanwu.correctors.network import Floats
from kanwu.correctors.seq2seq.cursor import Place
from kanwu.correctors.seq2seq.inputs import Inputs
from kanwu.correctors.sessions import open_graph
from kanwu.text.edit import Writer

ENCODER, DECODER = "encoder.onnx", "decoder.onnx"


class Step(Protocol):
    """A decoder that has read its sentence."""

    def __call__(
        self,
        tokens: Sequence[Sequence[int]],
        places: Sequence[Sequence[Place]],
        cache: Floats | None,
    ) -> tuple[Floats, Floats]:
        """Reads a row of `tokens` for each hypothesis; `places` are where each token leaves it.

        Gives the log-probabilities of what follows each token, and the cache of keys and values
        with these tokens added. Both have the hypothesis and the token as their first axes.
        """


class _Graph:
    def __init__(self, path: Path) -> None:
        self._session = open_graph(path)
        self.shapes = {each.name: each.shape for each in self._session.get_inputs()}
        self._outputs = [each.name for each in self._session.get_outputs()]

    def __call__(self, offered: Mapping[str, NDArray[Any]]) -> dict[str, Floats]:
        results = self._session.run(None, {name: offered[name] for name in self.shapes})
        return dict(zip(self._outputs, results, strict=True))


class Network:
    def __init__(self, folder: Path) -> None:
        self._encoder = _Graph(folder / ENCODER)
        self._decoder = _Graph(folder / DECODER)

    def read(self, inputs: Inputs, writer: Writer) -> Step:
        given = {**inputs._asdict(), "learner": writer == "learner"}
        arrays = {name: np.array(value, np.int64) for name, value in given.items()}
        memory = arrays | self._encoder(arrays)
        layers, heads, _, width = memory["pairs"].shape

        def step(
            tokens: Sequence[Sequence[int]], places: Sequence[Sequence[Place]], cache: Floats | None
        ) -> tuple[Floats, Floats]:
            if cache is None:
                cache = np.zeros((len(tokens), 0, layers, heads, width), np.float32)
            fed = {"tokens": np.array(tokens, np.int64), "places": np.array(places, np.int64)}
            made = self._decoder(memory | fed | {"cache": cache})
            return made["scores"], np.concatenate([cache, made["entries"]], 1)

        return step
