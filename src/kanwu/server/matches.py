"""Edits as LanguageTool's matches, with offsets in UTF-16 units."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from kanwu.checker.editing import is_english, visible_forms
from kanwu.formats.document import Document, Finding
from kanwu.text.edit import Edit, Kind
from kanwu.text.english_sentences import split_sentences
from kanwu.text.sentences import sentences

_CONTEXT = 40
_SENTENCE_REACH = 300
"""Keeps the answer in proportion to a text that has no full stop."""
_ONE_LINE = str.maketrans("\r\n\t", "   ")


class Category(NamedTuple):
    """LanguageTool's names for a kind of edit. Clients choose a colour by `id` or `issue_type`."""

    id: str
    name: str
    issue_type: str
    description: str


CATEGORIES: dict[Kind, Category] = {
    "spelling": Category("TYPOS", "错别字", "misspelling", "错别字"),
    "missing": Category("GRAMMAR", "语法", "grammar", "漏字"),
    "extra": Category("GRAMMAR", "语法", "grammar", "多字"),
    "order": Category("GRAMMAR", "语法", "grammar", "顺序颠倒"),
    "grammar": Category("GRAMMAR", "语法", "grammar", "语法"),
    "redundancy": Category("REDUNDANCY", "赘余", "style", "赘余"),
    "punctuation": Category("PUNCTUATION", "标点", "typographical", "标点"),
    "consistency": Category("STYLE", "用词", "inconsistency", "用词不一致"),
    "custom": Category("STYLE", "用词", "terminology", "自定义替换"),
}
_ENGLISH_NAMES: dict[Kind, tuple[str, str]] = {
    "spelling": ("Possible Typo", "Spelling"),
    "missing": ("Grammar", "Missing word"),
    "extra": ("Grammar", "Extra word"),
    "order": ("Grammar", "Word order"),
    "grammar": ("Grammar", "Grammar"),
    "punctuation": ("Punctuation", "Punctuation"),
    "custom": ("Style", "Custom replacement"),
}


def matches(document: Document, edits: Iterable[tuple[Edit, bool]]) -> Iterator[dict[str, Any]]:
    """A match for each edit to the document's prose; the flag marks one that only picky finds."""
    source, text = document.source, document.text
    spans = cache(lambda english: list((split_sentences if english else sentences)(text)))
    counted = offset = reached = 0
    for edit, picky in edits:
        if not (finding := _underlined(document, edit, reached)):
            continue
        found, category = finding.in_source, CATEGORIES[edit.kind]
        offset += _units(source[counted : found.start])
        counted, reached = found.start, found.end
        if english := is_english(text, edit):
            name, description = _ENGLISH_NAMES[edit.kind]
            category = category._replace(name=name, description=description)
        yield {
            "message": edit.message,
            "shortMessage": category.description,
            "replacements": [{"value": found.replacement}],
            "offset": offset,
            "length": _units(found.original),
            "context": _context(source, found),
            "sentence": _sentence(text, spans(english), finding.in_prose),
            "type": {"typeName": "Other"},
            "rule": {
                "id": edit.rule,
                "description": category.description,
                "issueType": category.issue_type,
                "category": {"id": category.id, "name": category.name},
                "confidence": edit.confidence,
                **({"tags": ["picky"]} if picky else {}),
            },
            "ignoreForIncompleteSentence": edit.kind == "punctuation",
            "contextForSureMatch": 0,
        }


def _underlined(document: Document, edit: Edit, earliest: int) -> Finding | None:
    """Clients show no match of length 0. Some miscount one with an emoji, so that comes last."""
    forms = list(visible_forms(document.text, edit))
    forms.sort(key=lambda form: _units(form.original) - len(form.original))
    found = document.findings([*forms, edit])
    return next((finding for finding in found if finding.in_source.start >= earliest), None)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _context(source: str, edit: Edit) -> dict[str, Any]:
    start, end = max(edit.start - _CONTEXT, 0), edit.end + _CONTEXT
    before = "..." * (start > 0) + source[start : edit.start]
    text = before + source[edit.start : end] + "..." * (end < len(source))
    return {
        "text": text.translate(_ONE_LINE),
        "offset": _units(before),
        "length": _units(edit.original),
    }


def _sentence(text: str, spans: list[tuple[int, int]], edit: Edit) -> str:
    at = bisect_right(spans, edit.start, key=lambda span: span[0])
    start, end = spans[at - 1] if at and edit.start <= spans[at - 1][1] else (edit.start, edit.end)
    end = min(max(end, edit.end), edit.end + _SENTENCE_REACH)
    return text[max(start, edit.start - _SENTENCE_REACH) : end].strip()
