"""Running a checker over a data set, a whole document at a time."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from kanwu.scoring.blocks import document_key
from kanwu.scoring.pairs import Pair
from kanwu.text.edit import Edit, apply_edits

_BREAK = "\n\n"


def correct_pairs(
    pairs: Sequence[Pair], check_many: Callable[[Iterable[str]], Iterable[list[Edit]]]
) -> list[str]:
    """Each source, corrected. Neighbours with the same `doc` are the paragraphs of one text."""
    documents = [
        [pair.source for pair in run]
        for _, run in groupby(pairs, lambda pair: document_key(pair.doc))
    ]
    outputs = []
    for sources, edits in zip(documents, check_many(map(_BREAK.join, documents)), strict=True):
        starts = [edit.start for edit in edits]
        at = 0
        for source in sources:
            following = at + len(source) + len(_BREAK)
            own = edits[bisect_left(starts, at) : bisect_left(starts, following)]
            moved = (replace(edit, start=edit.start - at, end=edit.end - at) for edit in own)
            outputs.append(apply_edits(source, moved))
            at = following
    return outputs
