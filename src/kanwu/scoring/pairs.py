"""Data sets of sentences with their corrections, and files of a system's output."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import msgspec

from kanwu.errors import KanwuError
from kanwu.scoring.blocks import Block
from kanwu.scoring.essay_files import parse_essays
from kanwu.scoring.essays import Essay
from kanwu.scoring.json_lines import json_rows
from kanwu.text.chars import HAN_CHAR
from kanwu.text.files import read_lines, tab_cells

GAP = "[缺失成分]"
"""MuCGEC's annotators write this one token for missing words that they cannot guess."""

# What MuCGEC and its kin write in place of a target.
_NO_ERROR, _NOT_ANNOTATED = "没有错误", "无法标注"
_HEADERS = {"source", "src", "原句", "原文"}
_LATIN_WORD = re.compile("[A-Za-z]{2,}")
_ID = re.compile(r"[A-Za-z_-]*\d[\dA-Za-z_.+-]*")


class Pair(msgspec.Struct, frozen=True):
    """`targets` holds `source` where it is right. `doc` names the document that it is from."""

    source: str
    targets: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    doc: str | int | None = None


class _Output(msgspec.Struct):
    output: str
    source: str | None = None


def read_pairs(path: Path) -> list[Pair]:
    """Read JSON Lines, tab-separated lines, or essays in BEA's JSON or CoNLL's SGML.

    A sentence that its annotators gave up on has no targets.
    """
    return list(map(as_pair, read_sentences(path)))


def read_sentences(path: Path) -> Sequence[Pair | Essay]:
    """As `read_pairs`, but the sentences of essays keep their annotators' own spans."""
    lines = read_lines(path)
    found: Sequence[Pair | Essay]
    if (essays := parse_essays(path, lines)) is not None:
        found = [sentence for essay in essays for sentence in essay.sentences()]
    else:
        found = list(json_rows(path, lines, Pair) if _is_json(lines) else _tab_rows(path, lines))
    if not found:
        raise KanwuError(f"{path} holds no sentences")
    return found


def as_pair(sentence: Pair | Essay | Block) -> Pair:
    return Pair(sentence.source, sentence.targets, sentence.doc)


def read_sources(path: Path) -> list[Pair]:
    """A data set, or else one sentence a line with no targets."""
    lines = read_lines(path)
    while lines and not lines[-1].strip():
        lines.pop()
    if _is_json(lines) or _is_tabbed(lines) or parse_essays(path, lines):
        return read_pairs(path)
    return [Pair(line, ()) for line in lines]


def same_length(pairs: Iterable[Pair]) -> list[Pair]:
    """What spelling sets are scored on: the pairs and targets that keep their source's length."""
    return [
        Pair(pair.source, targets, pair.doc)
        for pair in pairs
        if (targets := tuple(each for each in pair.targets if len(each) == len(pair.source)))
    ]


def read_outputs(path: Path, sources: Sequence[str], first: int | None = None) -> list[str]:
    """A system's output for each of `sources`, which may be only the `first` of a set.

    Lines that name their source are matched by it; otherwise line n answers sentence n.
    """
    lines = read_lines(path)
    if _is_json(lines):
        rows = list(json_rows(path, lines, _Output))
    elif _is_tabbed(lines):
        rows = [_Output("".join(row.targets[:1]), row.source) for row in _tab_rows(path, lines)]
    else:
        while len(lines) > len(sources) and not lines[-1].strip():
            lines.pop()
        rows = [_Output(line) for line in lines]
    if rows and all(row.source is not None for row in rows):
        return list(_by_source(path, rows, sources))
    if len(rows[:first]) != len(sources):
        raise KanwuError(f"{path} has {len(rows)} lines for {len(sources)} sentences")
    outputs = [row.output for row in rows[:first]]
    if all(map(_is_row_of, outputs, sources, strict=True)):
        raise KanwuError(f"{path} has the source and more on each line: part its columns with tabs")
    return outputs


def _is_row_of(line: str, source: str) -> bool:
    return re.search(f'{re.escape(source)}"?[,;].{{{len(source) // 2 + 1}}}', line) is not None


def _by_source(path: Path, rows: list[_Output], sources: Sequence[str]) -> Iterator[str]:
    waiting: defaultdict[str, deque[str]] = defaultdict(deque)
    for row in rows:
        waiting[squeeze(row.source or "")].append(row.output)
    for number, source in enumerate(sources, 1):
        if not (outputs := waiting[squeeze(source)]):
            raise KanwuError(f"{path} has no output for sentence {number}, {source[:30]!r}")
        yield outputs.popleft()


def squeeze(text: str) -> str:
    """`text` without whitespace."""
    return "".join(text.split())


def is_chinese(sources: Iterable[str]) -> bool:
    """Whether a data set has more Chinese characters than Latin words."""
    text = "\n".join(sources)
    return len(HAN_CHAR.findall(text)) > len(_LATIN_WORD.findall(text))


def _is_tabbed(lines: list[str]) -> bool:
    return all("\t" in line.strip() for line in lines if line.strip())


def _is_json(lines: list[str]) -> bool:
    first = next(filter(None, map(squeeze, lines)), "")
    return first == "[" or first.startswith(('{"', '[{"'))


def _tab_rows(path: Path, lines: list[str]) -> Iterator[Pair]:
    rows = [(number, tab_cells(line)) for number, line in enumerate(lines, 1) if line.strip()]
    if rows and not _HEADERS.isdisjoint(map(str.lower, rows[0][1][:2])):
        del rows[0]
    numbered = bool(rows and _ID.fullmatch(rows[0][1][0]))
    for number, cells in rows:
        if len(cells) < 2 + numbered:
            raise KanwuError(f"{path}:{number}: expected a sentence, a tab and its correction")
        source, *targets = cells[numbered:]
        known = (each for each in targets if each and each != _NOT_ANNOTATED)
        yield Pair(source, tuple(source if each == _NO_ERROR else each for each in known))
