"""Character-level edits of Chinese, as ChERRANT finds them."""

from collections.abc import Iterable, Sequence
from functools import cache

from opencc import OpenCC
from rapidfuzz.distance import Indel

from kanwu.errors import KanwuError
from kanwu.scoring.blocks import Block, Mark
from kanwu.scoring.comparison import compare
from kanwu.scoring.counts import Counts
from kanwu.scoring.merge import Change, extract_changes
from kanwu.scoring.pairs import GAP, Pair, squeeze
from kanwu.scoring.scores import Triple
from kanwu.text.edit import OPAQUE
from kanwu.text.script import is_traditional

MAX_LENGTH = 10_000
MAX_ALIGNMENT = 2_000_000
"""A sentence's length times the number of characters that its correction adds or removes."""

Annotations = Sequence[Sequence[Change]]
"""One sentence's edits, by each annotator or system."""


def score_edits(triples: Iterable[Triple]) -> Counts:
    """The edit counts of plain sentences. Their `f(0.5)` is the usual figure."""
    return compare(
        (annotate(source, [output]), annotate(source, targets))
        for source, targets, output in triples
    )


def annotate(source: str, targets: Iterable[str]) -> Annotations:
    """The edits to each target. Whitespace is left out, and targets are read as simplified.

    So is a traditional source, where ChERRANT would count each of its characters as an error.
    """
    source = _source(source)
    return [extract_changes(source, _tokens(target)) for target in targets]


def chinese_block(pair: Pair) -> Block:
    """The edits of `annotate`, with their types."""
    require_alignable(pair.source, pair.targets)
    source = _source(pair.source)
    edits = {
        str(name): [
            Mark(start, end, text.replace(OPAQUE, GAP), _type(source[start:end], text))
            for start, end, text in changes
        ]
        for name, changes in enumerate(annotate(pair.source, pair.targets))
    }
    return Block(list(source), edits, "", pair.doc)


def _type(old: str, new: str) -> str:
    """ChERRANT's letters: missing, redundant, word order and substitution."""
    if not (old and new):
        return "M" if new else "R"
    return "W" if sorted(old) == sorted(new) else "S"


def require_alignable(source: str, versions: Sequence[str]) -> None:
    """Refuse what would take too long to align."""
    for version in versions:
        shorter, longer = sorted((len(source), len(version)))
        if longer > MAX_LENGTH or shorter * Indel.distance(source, version) > MAX_ALIGNMENT:
            raise KanwuError(
                f"the text that starts {source[:20]!r}, or its correction, is too long to align"
                f" ({longer:,} characters): give one sentence a line"
            )


def _source(text: str) -> str:
    return _tokens(text) if is_traditional(text, "") else squeeze(text)


def _tokens(text: str) -> str:
    simplified: str = _simplifier().convert(squeeze(text))
    return simplified.replace(GAP, OPAQUE)


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")
