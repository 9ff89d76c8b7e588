"""An encoder-decoder as a corrector of Chinese."""

import re
from collections.abc import Sequence
from pathlib import Path

from kanwu.correctors.changes import Replacement, changes_between
from kanwu.correctors.corrector import Change, apply_changes
from kanwu.correctors.messages import GRAMMAR
from kanwu.correctors.seq2seq.guards import Language
from kanwu.correctors.seq2seq.rewriter import Rewriter
from kanwu.correctors.seq2seq.spec import Seq2SeqSpec
from kanwu.text.chars import HAN
from kanwu.text.edit import Level, Writer

_FULL_WIDTH = str.maketrans(",;:?!", "，；：？！")


def _characters(text: str) -> list[str]:
    """Subword tokenisers write spaces and narrow punctuation, which no reading has."""
    return list("".join(text.split()).translate(_FULL_WIDTH))


def _align(reading: str, corrected: str) -> list[Replacement]:
    return changes_between(reading, "".join(_characters(corrected)))


CHINESE = Language(_align, _characters, 6, re.compile(f"[{HAN}，。、；：？！]*"))


class ChineseCorrector:
    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter

    def propose(self, readings: Sequence[str], level: Level, writer: Writer) -> list[list[Change]]:
        return [
            [change._replace(rule=GRAMMAR) for change in self._rewriter.changes(reading, writer)]
            for reading in readings
        ]

    def alternatives(
        self, readings: Sequence[str], writer: Writer, n: int
    ) -> list[list[tuple[str, float]]]:
        """For each reading, up to `n` different corrections with their log-probabilities.

        The likeliest is first, and the reading itself may be among them.
        """
        found = []
        for reading in readings:
            scores: dict[str, float] = {}
            for changes, score in self._rewriter.rewritings(reading, writer, n):
                scores.setdefault(apply_changes(reading, changes), score)
            found.append(list(scores.items()))
        return found


def open_chinese(folder: Path, spec: Seq2SeqSpec) -> ChineseCorrector:
    return ChineseCorrector(Rewriter(folder, spec, CHINESE))
