"""Edits and their error types, by the errant library (Bryant, Felice and Briscoe 2017)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from itertools import pairwise
from typing import Any

from rapidfuzz.distance import Indel, Postfix, Prefix

from kanwu.errors import KanwuError
from kanwu.scoring.blocks import UNMENDED, Block, Mark
from kanwu.scoring.english.tokens import require_errant

MODEL = "en_core_web_sm"
LONGEST = 300
"""Tokens that are aligned at once. A longer text is cut where its versions agree."""
_ANCHOR = 4
_BATCH = 256
_TYPE = re.compile(rf"[MRU]:|{UNMENDED}$")

Tokens = Sequence[str]


def find_edits(pairs: Sequence[tuple[Tokens, Tokens]], *, types: bool) -> list[list[Mark]]:
    """The edits from each source to its version. Only what needs a parse gets one."""
    found = [_evident(*pair, types) for pair in pairs]
    parsed = _parse([pair for pair, marks in zip(pairs, found, strict=True) if marks is None])
    return [list(_aligned(*next(parsed), types)) if marks is None else marks for marks in found]


def classified(blocks: Sequence[Block]) -> list[Block]:
    """The blocks with ERRANT's types in place of any others, on the same spans."""
    blocks = [replace(block, edits=dict(block.edits)) for block in blocks]
    untyped = [
        (block, name, sorted(marks, key=lambda mark: (mark.start, mark.end)))
        for block in blocks
        for name, marks in block.edits.items()
        if not all(_TYPE.match(mark.type) for mark in marks)
    ]
    parsed = _parse([(block.tokens, block.corrected(marks)) for block, _, marks in untyped])
    for (block, name, marks), (old, new) in zip(untyped, parsed, strict=True):
        block.edits[name], shift = [], 0
        for mark in marks:
            first, size = mark.start + shift, len(mark.choices[0].split())
            shift += size - (mark.end - mark.start)
            spans = [mark.start, mark.end, first, first + size]
            type = _annotator().import_edit(old, new, spans, min=False).type
            # An edit that changes nothing is still scored, as it is without types.
            type = mark.type if mark.type == UNMENDED else type.replace(UNMENDED, "R:OTHER")
            block.edits[name].append(replace(mark, type=type))
    return blocks


def require_parser() -> None:
    require_errant()
    if not find_spec(MODEL):
        raise KanwuError(f"scoring English needs a parser: run python -m spacy download {MODEL}")


def versions() -> str:
    """What the edits depend on, for a signature."""
    require_parser()
    return "+".join(f"{name}-{version(name)}" for name in ("errant", MODEL))


def _evident(old: Tokens, new: Tokens, types: bool) -> list[Mark] | None:
    """No edit, or one of a single token, where no parse could lead to another alignment."""
    tail = Postfix.similarity(old, new)
    end, last = len(old) - tail, len(new) - tail
    start = Prefix.similarity(old[:end], new[:last])
    if start == end == last:
        return []
    nearby = {word.lower() for word in (*old[max(start - 1, 0) : end], *new[start:last])}
    recased = end != last and start > 0 and len(nearby) == 1
    if types or max(end, last) > start + 1 or recased:
        return None
    return [Mark(start, end, " ".join(new[start:last]))]


def _parse(pairs: Sequence[tuple[Tokens, Tokens]]) -> Iterator[tuple[Any, Any]]:
    for at in range(0, len(pairs), _BATCH):
        nlp = _annotator().nlp
        from spacy.tokens import Doc

        batch = [(tuple(old), tuple(new)) for old, new in pairs[at : at + _BATCH]]
        texts = list(dict.fromkeys(text for pair in batch for text in pair))
        docs = nlp.pipe((Doc(nlp.vocab, list(text)) for text in texts), batch_size=32)
        parses = dict(zip(texts, docs, strict=True))
        yield from ((parses[old], parses[new]) for old, new in batch)


def _aligned(old: Any, new: Any, types: bool) -> Iterator[Mark]:
    annotator = _annotator()
    for start, end, first, last in _stretches([t.text for t in old], [t.text for t in new]):
        for edit in annotator.merge(annotator.align(old[start:end], new[first:last])):
            type = annotator.classify(edit).type if types else ""
            text = " ".join(token.text for token in edit.c_toks)
            yield Mark(start + edit.o_start, start + edit.o_end, text, type)


def _stretches(old: Tokens, new: Tokens) -> Iterator[tuple[int, int, int, int]]:
    """The parts to align, less their common endings, which errant would only match up."""
    cuts = [(0, 0), (len(old), len(new))]
    if max(cuts[1]) > LONGEST:
        same = Indel.opcodes(old, new).as_matching_blocks()
        cuts[1:1] = ((a + size - 1, b + size - 1) for a, b, size in same if size >= _ANCHOR)
    for (start, first), (end, last) in pairwise(cuts):
        tail = Postfix.similarity(old[start:end], new[first:last])
        if max(end - start, last - first) - tail > LONGEST:
            raise KanwuError(
                f"the text at {' '.join(old[start : start + 6])!r} and its correction have nothing"
                f" in common for over {LONGEST} words: are the lines in the same order?"
            )
        yield start, end - tail, first, last - tail


@cache
def _annotator() -> Any:
    require_parser()
    import errant
    import spacy

    return errant.load("en", spacy.load(MODEL, exclude=["ner"]))
