"""Corrects spelling as BERT_CRS does, with or without the global attention decoder."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kanwu.correctors.corrector import Change
from kanwu.correctors.manifest import GlobalAttentionSpec, read_vocabulary
from kanwu.correctors.network import REPLACE, Encoded, Floats, Network
from kanwu.correctors.sessions import open_graph
from kanwu.text.chars import is_han
from kanwu.text.edit import Level, Writer
from kanwu.text.tokens import Vocabulary

Integers = NDArray[np.int64]


class Lattice(NamedTuple):
    """One sentence as the decoder reads it. The fields are the inputs of its graph."""

    states: Floats
    ids: Integers
    suspects: Integers
    """The rows of `states` whose error probability passes t."""
    candidates: Integers
    """Each suspect's k likeliest characters, the likeliest first."""


Decode = Callable[[Lattice], Floats]
"""Gives each suspect's probabilities over the vocabulary."""


class Lattices:
    """Finds the suspects and their candidates, in training and in checking alike."""

    def __init__(self, vocabulary: Vocabulary, network: Network, k: int, t: float) -> None:
        self._vocabulary = vocabulary
        self._network = network
        self._k, self._t = k, t
        self._han = np.array([is_han(token) for token in vocabulary.tokens])

    def find(self, rows: Sequence[Sequence[int]], writer: Writer) -> list[tuple[Lattice, Floats]]:
        """Each row's lattice, with the tagger's own probabilities at its suspects."""
        return list(map(self._lattice, rows, self._network.encode(rows, writer), strict=True))

    def _lattice(self, row: Sequence[int], encoded: Encoded) -> tuple[Lattice, Floats]:
        ids, states = np.array(row, np.int64), encoded.states
        suspects = np.flatnonzero((encoded.gate[:, REPLACE] > self._t) & self._han[ids])
        chars = np.zeros((0, len(self._han)), np.float32)
        if suspects.size:
            chars, _ = self._network.characters(states[suspects], states[:0])
        candidates = np.argsort(-chars, axis=1, kind="stable")[:, : self._k].copy()
        return Lattice(states, ids, suspects, candidates), chars

    def correct(
        self, readings: Sequence[str], writer: Writer, decode: Decode | None
    ) -> list[list[Change]]:
        found = self.find([self._vocabulary.encode(reading) for reading in readings], writer)
        return [self.changes(lattice, chars, decode) for lattice, chars in found]

    def changes(self, lattice: Lattice, chars: Floats, decode: Decode | None) -> list[Change]:
        """The likeliest character at each suspect, by `decode` or else by the tagger's `chars`."""
        if decode and len(chars):
            chars = decode(lattice)
        best = zip(lattice.suspects.tolist(), chars.argmax(1), chars.max(1).tolist(), strict=True)
        return [
            Change(row - 1, row, self._vocabulary.tokens[token], probability)
            for row, token, probability in best
            if token != lattice.ids[row] and self._han[token]
        ]


class GlobalAttentionCorrector:
    def __init__(self, folder: Path, spec: GlobalAttentionSpec) -> None:
        network = Network(folder, spec.tagger)
        self.lattices = Lattices(read_vocabulary(folder), network, spec.k, spec.t)
        self._decoder = open_graph(folder / f"{spec.decoder}.onnx") if spec.decoder else None

    def propose(self, readings: Sequence[str], level: Level, writer: Writer) -> list[list[Change]]:
        return self.lattices.correct(readings, writer, self.decode if self._decoder else None)

    def decode(self, lattice: Lattice) -> Floats:
        assert self._decoder is not None
        chars: Floats = self._decoder.run(None, lattice._asdict())[0]
        return chars
