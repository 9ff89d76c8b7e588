"""What each file format adds to the time of checking plain text.

    python benchmarks/formats.py TEXT

TEXT is Chinese in UTF-8, one sentence a line. Every format yields the same prose, so the models
are timed once. A format's cost is reading its file, placing the edits and writing the result.
Times are CPU seconds on one thread.
"""

import io
import json
import sys
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from docx import Document
from docx.shared import Pt

from kanwu import Checker, formats

CHARACTERS = 300_000
RUN = 10
"""Markup starts anew this often, as in a Word file that has been much edited."""


def runs(paragraph):
    return [paragraph[at : at + RUN] for at in range(0, len(paragraph), RUN)]


def word(paragraphs):
    document, output = Document(), io.BytesIO()
    last = document.add_paragraph()
    for paragraph in paragraphs:
        add_run = last.insert_paragraph_before().add_run
        for text in runs(paragraph):
            font = add_run(text).font
            font.name, font.size = "宋体", Pt(12)
    document.save(output)
    return output.getvalue()


def lines(write, head=""):
    return lambda paragraphs: (head + "".join(map(write, paragraphs))).encode()


def cues(pattern, head=""):
    """A minute apart, so that each is read by itself."""
    return lambda paragraphs: lines(
        lambda cue: pattern.format(n=cue[0], t=f"{cue[0] // 60:02}:{cue[0] % 60:02}", text=cue[1]),
        head,
    )(enumerate(paragraphs, 1))


def pdf(paragraphs):
    """One long page, in a font that every reader has."""
    shown = "".join(f"<{text.encode('utf-16-be').hex()}>'" for text in paragraphs)
    stream = f"BT/F 1 Tf 2 TL 9 {2 * len(paragraphs) + 9} Td{shown}ET"
    font = (
        "/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UTF16-H/DescendantFonts[<<"
        "/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Ordering(GB1)>>>>]"
    )
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n"
        f"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 2000 {2 * len(paragraphs) + 20}]"
        f"/Contents 4 0 R/Resources<</Font<</F<</Type/Font{font}>>>>>>>>endobj\n"
        f"4 0 obj<</Length {len(stream)}>>stream\n{stream}\nendstream endobj\n"
        "trailer<</Root 1 0 R>>"
    ).encode()


WRITERS = {
    "text": lines(lambda text: f"{text}\n\n"),
    "markdown": lines(lambda text: "".join(f"[{run}](a)" for run in runs(text)) + "\n\n"),
    "html": lines(lambda text: "<p>" + "".join(f"<b>{run}</b>" for run in runs(text))),
    "jsonl": lines(lambda text: json.dumps({"text": text}) + "\n"),
    "csv": lines(lambda text: '1,"{}"\n'.format(text.replace('"', '""')), "id,text\n"),
    "tsv": lines(lambda text: '1\t"{}"\n'.format(text.replace('"', '""')), "id\ttext\n"),
    "srt": cues("{n}\n{t}:00,000 --> {t}:05,000\n{text}\n\n"),
    "vtt": cues("{t}:00.000 --> {t}:05.000\n{text}\n\n", "WEBVTT\n\n"),
    "ass": cues("Dialogue: 0,{t}:00.00,{t}:05.00,,,0,0,0,,{text}\n", "[Events]\n"),
    "docx": word,
}
"""Each gives the same prose. A PDF does not, since its paragraphs are only lines."""


def paragraphs_of(path):
    """Four sentences each, of those that no format would read as markup."""
    plain = (
        line for line in path.read_text("utf-8").split() if not set(line) & set("<>&[]{}*_$`~\\")
    )
    sentences, size = cycle(plain), 0
    while size < CHARACTERS:
        paragraph = "".join(next(sentences) for _ in range(4))
        size += len(paragraph)
        yield paragraph


def cost(format, paragraphs, edits):
    data = WRITERS[format](paragraphs)
    started = time.process_time()
    document = formats.read(data, format=format, fields=["text"])
    document.corrected(document.findings(edits), tracked=True)
    elapsed = time.process_time() - started
    assert document.text.strip() == "\n\n".join(paragraphs)
    return elapsed


def main():
    paragraphs = list(paragraphs_of(Path(sys.argv[1])))
    text = "\n\n".join(paragraphs)
    checker = Checker(threads=1)
    started = time.process_time()
    edits = checker.check(text)
    checking = time.process_time() - started
    print(f"{len(text):,} characters, {len(edits)} edits, checked in {checking:.1f} s")
    tenfold = [
        replace(edit, start=edit.start + shift, end=edit.end + shift)
        for shift in range(0, 10 * (len(text) + 2), len(text) + 2)
        for edit in edits
    ]
    print("format     seconds  added  at ten times the size")
    for format in WRITERS:
        once, large = cost(format, paragraphs, edits), cost(format, paragraphs * 10, tenfold)
        print(f"{format:10} {once:7.3f} {once / checking:6.1%} {large:7.2f}")


if __name__ == "__main__":
    main()
