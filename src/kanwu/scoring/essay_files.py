"""Reading essays: the JSON of BEA 2019 (FCE, W&I, LOCNESS) and the SGML of CoNLL (NUCLE)."""

import re
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import accumulate
from pathlib import Path

import msgspec

from kanwu.errors import KanwuError
from kanwu.scoring.essays import Correction, Essay, in_order
from kanwu.scoring.json_lines import json_rows

_TAG = re.compile(r"<(/?)(DOC|TITLE|P|ANNOTATION|MISTAKE|TYPE|CORRECTION)\b([^<>]*)>")
_ATTRIBUTE = re.compile(r"""\b(\w+)=["']?([^\s"']*)""")
_UNCLEAR = "Um"
"""NUCLE's type for a passage that cannot be understood."""


class _Edit(msgspec.Struct, array_like=True):
    start: int
    end: int
    text: str | None


class _Row(msgspec.Struct):
    text: str
    edits: list[tuple[int, list[_Edit]]]


def parse_essays(path: Path, lines: Sequence[str]) -> list[Essay] | None:
    """The essays in the lines of a file, or None if it is of another kind."""
    first = next(filter(None, map(str.strip, lines)), "")
    if first.startswith("<DOC"):
        return _join_annotators(path, _sgml(path, "\n".join(lines)))
    if first.startswith("{") and '"edits"' in first and '"targets"' not in first:
        rows = enumerate(json_rows(path, lines, _Row), 1)
        return [_bea(path, f"{path.stem}-{number}", row) for number, row in rows]
    return None


def _bea(path: Path, doc: str, row: _Row) -> Essay:
    made = {
        str(name): [Correction(each.start, each.end, each.text) for each in edits]
        for name, edits in sorted(row.edits, key=lambda each: each[0])
    }
    if any(not 0 <= a <= b <= len(row.text) for edits in made.values() for a, b, _ in edits):
        raise KanwuError(f"{path}: an edit lies outside the text that starts {row.text[:30]!r}")
    return Essay(doc, row.text, {name: in_order(edits) for name, edits in made.items()})


def _sgml(path: Path, markup: str) -> Iterator[tuple[str, str, list[Correction]]]:
    """Each annotation with its essay's id and text. Offsets count in the text as it is written."""
    opened: dict[str, re.Match[str]] = {}
    paragraphs: list[str] = []
    corrections: list[Correction] = []
    fields: dict[str, str] = {}
    starts: list[int] = []
    for tag in _TAG.finditer(markup):
        closing, name = tag[1], tag[2]
        try:
            if not closing:
                if opened.setdefault(name, tag) is not tag:
                    raise KeyError(name)
                continue
            opening = opened.pop(name)
            content = markup[opening.end() : tag.start()]
            if name in ("TITLE", "P"):
                paragraphs.append(content.strip("\n").replace("\n", " "))
                starts = []
            elif name in ("TYPE", "CORRECTION"):
                fields[name] = unescape(content).replace("\n", " ")
            elif name == "MISTAKE":
                starts = starts or list(accumulate((len(p) + 1 for p in paragraphs), initial=0))
                corrections.append(_mistake(dict(_ATTRIBUTE.findall(opening[3])), fields, starts))
                fields = {}
            elif name == "ANNOTATION":
                nid = dict(_ATTRIBUTE.findall(opened["DOC"][3]))["nid"]
                yield nid, "\n".join(paragraphs), corrections
                corrections = []
            else:
                paragraphs = []
        except (LookupError, ValueError) as error:
            line = markup.count("\n", 0, tag.start()) + 1
            raise KanwuError(f"{path}:{line}: this {name} is not in CoNLL's SGML form") from error
    if opened:
        raise KanwuError(f"{path} ends inside a {next(iter(opened))}")


def _mistake(place: dict[str, str], fields: dict[str, str], starts: list[int]) -> Correction:
    """An offset past its paragraph, as the corpus has a few, stands for the paragraph's end."""
    start, end = (
        min(starts[paragraph] + int(place[f"{side}_off"]), starts[paragraph + 1] - 1)
        for side in ("start", "end")
        for paragraph in [int(place[f"{side}_par"])]
    )
    if not 0 <= start <= end:
        raise ValueError(place)
    text = fields["CORRECTION"]
    return Correction(start, end, None if fields["TYPE"] == _UNCLEAR and not text else text)


def _join_annotators(path: Path, read: Iterator[tuple[str, str, list[Correction]]]) -> list[Essay]:
    """Each annotator of CoNLL-2014 has a file, and the files may be given end to end."""
    essays: dict[tuple[str, str], dict[str, list[Correction]]] = {}
    for nid, text, corrections in read:
        made = essays.setdefault((nid, text), {})
        made[str(len(made))] = in_order(corrections)
    return [Essay(f"{path.stem}-{nid}", text, made) for (nid, text), made in essays.items()]
