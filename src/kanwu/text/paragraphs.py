"""Joins hard-wrapped lines into paragraphs. Each language has its own signs of a wrap."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, pairwise

from kanwu.text.spans import Span

_LINE = re.compile(r"\S[^\n\r\v\f\x85\u2028\u2029]*")
_ONE_BREAK = re.compile(r"(?:\r\n|\r|\n)[ \t\u00a0]*")


def paragraphs(text: str, wraps: Callable[[str, str], bool]) -> Iterator[Span]:
    """`wraps` says whether the second of two lines goes on with the first."""
    lines = (match.span() for match in _LINE.finditer(text))
    start = None
    for line, following in pairwise(chain(lines, [(len(text), len(text))])):
        start = line[0] if start is None else start
        if not (
            _ONE_BREAK.fullmatch(text, line[1], following[0])
            and wraps(text[slice(*line)].rstrip(), text[slice(*following)].rstrip())
        ):
            yield start, line[1]
            start = None
