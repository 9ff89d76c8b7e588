"""What the encoders read of a sentence and its neighbours, in training and in checking."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kanwu.correctors.seq2seq.spec import Seq2SeqSpec
from kanwu.text.tokens import LONGEST

_MOST_A_SIDE = 192


class Inputs(NamedTuple):
    source: list[int]
    context: list[int]
    """The neighbours. Between them is the source for SingleEnc, and otherwise an end token."""
    offset: int
    """Where in `context` that is."""


def longest(spec: Seq2SeqSpec) -> int:
    """The most tokens of a sentence that are read at once."""
    return min(LONGEST, spec.frame.positions - len(spec.frame.opening) - 1)


def framed(
    spec: Seq2SeqSpec,
    ids: Sequence[int],
    before: Iterable[Sequence[int]] = (),
    after: Iterable[Sequence[int]] = (),
) -> Inputs:
    """Neighbours that do not fit lose their far ends."""
    frame = spec.frame
    source = [*frame.opening, *ids, frame.end]
    room = min(_MOST_A_SIDE, (frame.positions - len(source)) // 2)
    left, right = ([i for each in side for i in (*each, frame.end)] for side in (before, after))
    left = left[max(len(left) - room, 0) :]
    middle = source if spec.architecture == "single-enc" else [frame.end]
    return Inputs(source, [*left, *middle, *right[:room]], len(left))
