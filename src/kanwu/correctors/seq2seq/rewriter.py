"""The one way from a sentence to its corrections, for either language."""

import re
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from kanwu.correctors.corrector import Change
from kanwu.correctors.seq2seq import search
from kanwu.correctors.seq2seq.guards import Language, safe_changes
from kanwu.correctors.seq2seq.inputs import framed, longest
from kanwu.correctors.seq2seq.network import Network
from kanwu.correctors.seq2seq.pieces import open_codec
from kanwu.correctors.seq2seq.spec import MAX_BEAM, Seq2SeqSpec
from kanwu.errors import KanwuError
from kanwu.text.edit import Writer

_PAUSES = re.compile(r"[.!?;:,]\s+|[。！？；：，]"), re.compile(r"\s+")
_NEAR = 2000
"""How many characters of a neighbour are tokenised; more than a network reads."""


class Rewriting(NamedTuple):
    changes: list[Change]
    score: float
    """The log-probability of the output that they come from."""


class Rewriter:
    def __init__(self, folder: Path, spec: Seq2SeqSpec, language: Language) -> None:
        self._spec = spec
        self._language = language
        self._codec = open_codec(folder, spec)
        self._network = Network(folder)

    def changes(
        self, text: str, writer: Writer, before: Sequence[str] = (), after: Sequence[str] = ()
    ) -> list[Change]:
        found = self.rewritings(text, writer, self._spec.beam, before, after)
        return found[0].changes

    def rewritings(
        self,
        text: str,
        writer: Writer,
        width: int,
        before: Sequence[str] = (),
        after: Sequence[str] = (),
    ) -> list[Rewriting]:
        """From one to `width` of them, the likeliest first. A width of 1 is greedy search."""
        if not 1 <= width <= MAX_BEAM:
            raise KanwuError(f"a beam holds from 1 to {MAX_BEAM} outputs, not {width}")
        spec, codec = self._spec, self._codec
        pieces = codec.encode(text)
        if len(pieces.ids) > longest(spec):
            cut = _middle(text)
            halves = (
                self.rewritings(half, writer, width, before, after)
                for half in (text[:cut], text[cut:])
            )
            joined = (_joined(left, right, cut) for left, right in product(*halves))
            return sorted(joined, key=lambda each: -each.score)[:width]
        if len(pieces.unknown) == len(pieces.ids):
            return [Rewriting([], 0.0)]
        inputs = framed(
            spec,
            pieces.ids,
            (codec.encode(each[-_NEAR:]).ids for each in before),
            (codec.encode(each[:_NEAR]).ids for each in after),
        )
        step = self._network.read(inputs, writer)
        if width == 1:
            outputs = search.greedy(step, pieces.ids, spec.frame, spec.keep_bias)
        else:
            outputs = search.beam(step, pieces.ids, spec.frame, width)
        return [
            Rewriting(safe_changes(text, pieces, each, codec, self._language), search.total(each))
            for each in outputs
        ] or [Rewriting([], 0.0)]


def _middle(text: str) -> int:
    """Where to cut a text that is too long: near the middle, at a pause or a space if any."""
    middle = len(text) // 2
    for pause in _PAUSES:
        found = pause.finditer(text, middle // 2, middle + middle // 2)
        if ends := [match.end() for match in found]:
            return min(ends, key=lambda end: abs(end - middle))
    return middle


def _joined(left: Rewriting, right: Rewriting, cut: int) -> Rewriting:
    """Changes at the cut are dropped: the network took it for a sentence's end, or its start."""
    first = [each for each in left.changes if each.end < cut - 1]
    second = [
        each._replace(start=each.start + cut, end=each.end + cut)
        for each in right.changes
        if each.start > 0
    ]
    return Rewriting(first + second, left.score + right.score)
