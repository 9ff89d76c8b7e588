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


def lines(write):
    return lambda paragraphs: "".join(map(write, paragraphs)).encode()


WRITERS = {
    "text": lines(lambda text: f"{text}\n\n"),
    "markdown": lines(lambda text: "".join(f"[{run}](a)" for run in runs(text)) + "\n\n"),
    "html": lines(lambda text: "<p>" + "".join(f"<b>{run}</b>" for run in runs(text))),
    "jsonl": lines(lambda text: json.dumps({"text": text}) + "\n"),
    "docx": word,
}


def paragraphs_of(path):
    """Four sentences each, of those that no format would read as markup."""
    plain = (
        line for line in path.read_text("utf-8").split() if not set(line) & set("<>&[]*_$`~\\")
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
