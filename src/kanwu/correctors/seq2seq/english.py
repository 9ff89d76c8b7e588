"""An encoder-decoder as a corrector of English."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from kanwu.correctors.changes import Replacement
from kanwu.correctors.corrector import Change, InContext
from kanwu.correctors.seq2seq.guards import Language
from kanwu.correctors.seq2seq.rewriter import Rewriter
from kanwu.correctors.seq2seq.spec import Seq2SeqSpec
from kanwu.text.edit import Level, Writer

_UNIT = re.compile(r"\w+(?:(?:['’]|(?<=\d)[.,:-](?=\d)|[\u0300-\u036f]+)\w*)*|\S")
_EDITABLE = re.compile(r"""(?!.*  )[A-Za-z .,;:!?'’"-]*""")
_LONGEST_MOVE = 6


def align_words(text: str, corrected: str) -> list[Replacement]:
    """Changes of whole words and marks. Whitespace only comes and goes with those."""
    old, new = list(_UNIT.finditer(text)), list(_UNIT.finditer(corrected))
    found = []
    for first, last, new_first, new_last in _runs([m[0] for m in old], [m[0] for m in new]):
        start, end = _between(old, first, last, len(text))
        replacement = corrected[slice(*_between(new, new_first, new_last, len(corrected)))]
        if not first or (text[start:end][:1].isspace() and replacement[:1].isspace()):
            start, replacement = end - len(text[start:end].lstrip()), replacement.lstrip()
        if last == len(old) or (text[start:end][-1:].isspace() and replacement[-1:].isspace()):
            end, replacement = start + len(text[start:end].rstrip()), replacement.rstrip()
        found.append((start, end, replacement))
    return found


def _between(units: list[re.Match[str]], first: int, last: int, length: int) -> tuple[int, int]:
    """The span of `units[first:last]`, with the whitespace on both sides."""
    return units[first - 1].end() if first else 0, units[last].start() if units[last:] else length


def _runs(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int, int]]:
    """The stretches that differ, in both lists. A move is one, so that it is never half made."""
    steps = groupby(Levenshtein.opcodes(old, new), lambda step: step.tag != "equal")
    runs = [list(run) for changed, run in steps if changed]
    spans = [(r[0].src_start, r[-1].src_end, r[0].dest_start, r[-1].dest_end) for r in runs]
    while spans:
        start, end, first, last = spans.pop(0)
        if spans and spans[0][1] - start <= _LONGEST_MOVE:
            both = old[start : spans[0][1]], new[first : spans[0][3]]
            if sorted(map(str.lower, both[0])) == sorted(map(str.lower, both[1])):
                _, end, _, last = spans.pop(0)
        yield start, end, first, last


ENGLISH = Language(align_words, _UNIT.findall, 4, _EDITABLE)


class EnglishCorrector:
    def __init__(self, rewriter: Rewriter, context: tuple[int, int]) -> None:
        self._rewriter = rewriter
        self.context = context

    def propose(
        self, sentences: Sequence[InContext], level: Level, writer: Writer
    ) -> list[list[Change]]:
        back, on = self.context
        return [
            self._rewriter.changes(text, writer, before[max(len(before) - back, 0) :], after[:on])
            for text, before, after in sentences
        ]


def open_english(folder: Path, spec: Seq2SeqSpec) -> EnglishCorrector:
    return EnglishCorrector(Rewriter(folder, spec, ENGLISH), (spec.before, spec.after))
