"""Learners' essays with corrections at character offsets, cut into sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

_PARAGRAPH = re.compile(r"[^\n]+")
_STOP = re.compile(r"""(?<![.!?])[.!?]+["'”’)]*(?:\s+(?=\S)|(?<=[a-z]{2}[.!?])(?=[A-Z][a-z ]))""")
_ABBREVIATION = re.compile(r"\b(?:[A-HJ-Z]|Mrs?|Ms|Dr|Prof|St|No|vs|e\.?g|i\.e|[A-Z]\.[A-Z])\.$")
_CLINGING = re.compile(r"[,.;:!?)]|(?:['’](?:s|m|d|re|ve|ll)|n['’]t)\b")
_BEFORE_SPACE = re.compile(r"[\w,.;:!?)]")


class Correction(NamedTuple):
    """`text` takes the place of a span. It is None where an error is marked but not mended."""

    start: int
    end: int
    text: str | None


@dataclass(frozen=True)
class Essay:
    """A text, or a sentence of the text `doc`, with each annotator's corrections in order."""

    doc: str
    text: str
    corrections: Mapping[str, Sequence[Correction]]

    @property
    def source(self) -> str:
        """The text with its spaces tidied: FCE has one too many wherever a word is missing."""
        gaps = {each.start for made in self.corrections.values() for each in made}
        cuts = sorted(at for at in gaps if _CLINGING.match(self.text, at))
        pieces = (self.text[a:b].rstrip() for a, b in pairwise([0, *cuts, len(self.text)]))
        return " ".join("".join(pieces).split())

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(map(self._corrected, self.corrections.values())) or (self.source,)

    def _corrected(self, corrections: Sequence[Correction]) -> str:
        """Corrections come without the spaces that they need."""
        pieces: list[tuple[int, str]] = []
        done = 0
        for start, end, text in corrections:
            if text is not None:
                pieces += (done, self.text[done:start]), (start, text)
                done = end
        if not pieces:
            return self.source
        made = ""
        for at, piece in [*pieces, (done, self.text[done:])]:
            in_word = 0 < at < len(self.text) and self.text[at - 1 : at + 1].isalnum()
            if _CLINGING.match(piece.lstrip()):
                made, piece = made.rstrip(), piece.lstrip()
            elif piece[:1].isalnum() and _BEFORE_SPACE.match(made[-1:]) and not in_word:
                made += " "
            made += piece
        return " ".join(made.split())

    def sentences(self) -> Iterator[Essay]:
        """No cut falls inside a correction, and a correction that spans paragraphs is left out."""
        spans = list(self._spans())
        starts = [start for start, _ in spans]
        own: list[dict[str, list[Correction]]] = [{n: [] for n in self.corrections} for _ in spans]
        for name, corrections in self.corrections.items():
            for start, end, text in corrections if spans else ():
                index = max(bisect_right(starts, start) - 1, 0)
                left, right = spans[index]
                if left <= start and end <= right:
                    own[index][name].append(Correction(start - left, end - left, text))
        for (left, right), made in zip(spans, own, strict=True):
            yield Essay(self.doc, self.text[left:right], made)

    def _spans(self) -> Iterator[tuple[int, int]]:
        inside = {
            at
            for corrections in self.corrections.values()
            for start, end, _ in corrections
            for at in range(start + 1, end)
        }
        for paragraph in _PARAGRAPH.finditer(self.text):
            if not paragraph[0].isspace():
                stops = _STOP.finditer(self.text, *paragraph.span())
                cuts = (m.end() for m in stops if m.end() not in inside and _ends_sentence(m))
                yield from pairwise([paragraph.start(), *cuts, paragraph.end()])


def _ends_sentence(stop: re.Match[str]) -> bool:
    """Learners often start a sentence in lower case, so only an odd stop needs a capital next."""
    text, at = stop.string, stop.start()
    if _ABBREVIATION.search(text, max(at - 5, 0), at + 1):
        return False
    plain = stop[0].rstrip() in ".!?" and not text.endswith(("etc", ".m"), 0, at)
    following = text[stop.end()]
    return following.isupper() or (plain and (following.isalnum() or following in '"“('))


def in_order(corrections: Sequence[Correction]) -> list[Correction]:
    """Sorted, less those that overlap an earlier one. A mere mark gives way to a correction."""
    kept: list[Correction] = []
    for each in sorted(corrections, key=lambda each: each[:2]):
        if kept and each.start < kept[-1].end and kept[-1].text is None:
            kept.pop()
        if not kept or each.start >= kept[-1].end:
            kept.append(each)
    return kept
