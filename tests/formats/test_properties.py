"""What holds for every format."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kanwu import KanwuError, formats
from kanwu.text.edit import apply_edits

WORDS = ["我们", "去", "公圆", "门们", "高心", "因该", "喜看", "步散", "，", "。", "𠮷", "😀"]
# A paragraph is a list of pieces, cut anywhere, which each format separates with its own markup.
paragraphs = st.lists(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=8)
    .map("".join)
    .flatmap(
        lambda text: st.integers(0, len(text)).map(
            lambda cut: ["开" + text[:cut], text[cut:] + "完"]
        )
    ),
    min_size=1,
    max_size=4,
)


def cues(texts, pattern):
    return "".join(pattern.format(*pieces, n=at + 1, t=at * 10) for at, pieces in enumerate(texts))


WRITERS = {
    "txt": lambda texts: cues(texts, "{}{}\n\n"),
    "md": lambda texts: cues(texts, "> 1. [{}](/公圆){}\n\n```\n公圆\n```\n\n"),
    "html": lambda texts: cues(texts, '<p title="公圆">{}<!-- 公圆 --><b>{}</b></p>\n'),
    "srt": lambda texts: cues(texts, "{n}\n00:00:{t},000 --> 00:00:{t},900\n{}<i>{}</i>\n\n"),
    "vtt": lambda texts: "WEBVTT\n\n" + cues(texts, "00:{t}.000 --> 00:{t}.900\n<v 公圆>{}{}\n\n"),
    "ass": lambda texts: (
        "[Events]\n"
        + cues(texts, "Dialogue: 0,0:00:{t}.00,0:00:{t}.90,公圆,,0,0,0,,{}{{\\b1}}{}\n")
    ),
    "csv": lambda texts: "id,text\n" + cues(texts, '公圆,"{}{}"\n'),
    "tsv": lambda texts: "text\tid\n" + cues(texts, "{}{}\t公圆\n"),
    "jsonl": lambda texts: "".join(
        json.dumps({"id": "公圆", "text": "".join(pieces)}) + "\n" for pieces in texts
    ),
}


def check(find, data, name, texts, **options):
    plain = "\n\n".join(map("".join, texts))
    document = formats.read(data, name, fields=["text"])
    assert document.corrected([]) == data
    findings = document.findings(find(document.text))
    assert [finding.in_prose for finding in findings] == find(plain)
    for edit in (finding.in_source for finding in findings):
        assert document.source[edit.start : edit.end] == edit.original
    corrected = formats.read(document.corrected(findings, **options), name, fields=["text"])
    assert corrected.text.strip() == apply_edits(plain, find(plain))
    return document, findings, corrected


@pytest.mark.parametrize("extension", WRITERS)
@settings(max_examples=60)
@given(texts=paragraphs, encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_the_same_prose_gives_the_same_edits(find, extension, texts, encoding):
    data = WRITERS[extension](texts).encode(encoding)
    document, findings, corrected = check(find, data, f"a.{extension}", texts)
    assert corrected.data == apply_edits(document.source, [f.in_source for f in findings]).encode(
        encoding
    )


@settings(max_examples=60)
@given(texts=paragraphs, tracked=st.booleans())
def test_the_same_prose_gives_the_same_edits_in_word(find, docx, texts, tracked):
    run = "<w:r><w:rPr><w:b/></w:rPr><w:t>{}</w:t></w:r>"
    check(find, docx(cues(texts, f"<w:p>{run}{run}</w:p>")), "a.docx", texts, tracked=tracked)


TOKENS = """
    公圆 公 圆 😀 text * ** ` ``` $ $$ \\ [ ] ]( ) ![ [[ ]] [^1] : | - # > < & &amp; ~~ {{ }} { }
    <b> </b> <code> </code> <pre> <!-- --> <p " ' , ; \\N \\u ::: ---
"""
MARKUP = [
    *TOKENS.split(),
    "[Events]\n",
    *["\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "!!! note", "|-|\n", '{"text":"', '"}'],
    *["00:00:01,000 --> 00:00:02,000\n", "Dialogue: 0,0:00:01.00,0:00:02.00,,,,,,,"],
]


@pytest.mark.parametrize("extension", WRITERS)
@settings(max_examples=150)
@given(source=st.lists(st.sampled_from(MARKUP), max_size=25).map("".join))
def test_in_any_jumble_only_the_typo_changes(fix, extension, source):
    with suppress(KanwuError):
        corrected = fix(f"a.{extension}", source, {"公圆": "公园"}, fields=["text"])
        assert corrected.replace("园", "圆") == source
