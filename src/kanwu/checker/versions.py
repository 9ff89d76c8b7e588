"""A source and its corrections as tokens, and the edits between them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Prefix

from kanwu.correctors.ranking.estimate import Patch, Version
from kanwu.scoring.merge import extract_changes
from kanwu.text.chars import is_han
from kanwu.text.script import simplify
from kanwu.text.tokens import tokenise

_PRIVATE_USE = 0xF0000
_ALIGNED_AT_ONCE = 200 * 200
"""The product of two lengths. The scorer's alignment is quadratic, and is written in Python."""
_ANCHOR = 6
"""A longer pair is first cut wherever so many tokens in a row are the same."""


class Tokenised(NamedTuple):
    text: str
    reading: str
    spans: list[tuple[int, int]]
    """Where each token is in `text`. Spaces are no tokens."""

    @classmethod
    def of(cls, text: str) -> Tokenised:
        tokens = tokenise(text)
        bounds = pairwise([*tokens.offsets, len(text)])
        spans = [(start, start + len(text[start:end].rstrip())) for start, end in bounds]
        real = [at for at, (start, end) in enumerate(spans) if start < end]
        reading = simplify("".join(tokens.reading[at] for at in real))
        return cls(text, reading, [spans[at] for at in real])

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where the tokens `start:end` are in `text`, with the spaces on both sides."""
        first = self.spans[start - 1][1] if start else 0
        return first, self.spans[end][0] if end < len(self.spans) else len(self.text)

    def written(self) -> Iterator[str]:
        """Each token as it is written, but in simplified characters."""
        for char, (start, end) in zip(self.reading, self.spans, strict=True):
            yield char if is_han(char) else self.text[start:end]


def version_of(source: Tokenised, candidate: Tokenised) -> Version:
    """The edits that scoring finds. Neither spacing nor script makes one."""
    # The alignment reads characters, so each Latin word or number gets one to stand for it.
    stand_ins: defaultdict[str, str] = defaultdict(map(chr, count(_PRIVATE_USE)).__next__)
    old, new = (
        "".join(token if len(token) == 1 else stand_ins[token] for token in each.written())
        for each in (source, candidate)
    )
    return tuple(
        Patch(start, end, candidate.reading[first:last])
        for start, end, first, last in _placed(_changes(old, new))
    )


def spliced(
    source: Tokenised, candidate: Tokenised, version: Version
) -> Iterator[tuple[int, int, str]]:
    """Each patch as a span of the source's own text, and the candidate's own text for it."""
    done = used = 0
    for start, end, first, last in _placed((a, b, len(new)) for a, b, new in version):
        (start, end), (first, last) = source.span(start, end), candidate.span(first, last)
        old, new = source.text[max(start, done) : end], candidate.text[max(first, used) : last]
        done, used = end, last
        lead = _shared_space(old, new)
        trail = _shared_space(old[lead:][::-1], new[lead:][::-1])
        yield end - len(old) + lead, end - trail, new[lead : len(new) - trail]


def _shared_space(old: str, new: str) -> int:
    shared = old[: Prefix.similarity(old, new)]
    return len(shared) - len(shared.lstrip())


def _placed(changes: Iterable[tuple[int, int, int]]) -> Iterator[tuple[int, int, int, int]]:
    """From each span and its new length, the span on both sides."""
    shift = 0
    for start, end, size in changes:
        yield start, end, start + shift, start + shift + size
        shift += size - (end - start)


def _changes(old: str, new: str) -> Iterator[tuple[int, int, int]]:
    """Each changed span of `old`, and the length of what takes its place."""
    anchors = [(len(old), len(new), 0)]
    if len(old) * len(new) > _ALIGNED_AT_ONCE:
        blocks = Levenshtein.opcodes(old, new, score_hint=_ANCHOR).as_matching_blocks()
        anchors[:0] = [(each.a, each.b, each.size) for each in blocks if each.size >= _ANCHOR]
    i = j = 0
    for a, b, size in anchors:
        if (a - i) * (b - j) > _ALIGNED_AT_ONCE:
            yield i, a, b - j
        else:
            for start, end, text in extract_changes(old[i:a], new[j:b]):
                yield i + start, i + end, len(text)
        i, j = a + size, b + size
