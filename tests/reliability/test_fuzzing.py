"""Each parser is given damaged forms of a good file. It may refuse one, but only as Kanwu does."""

import io
import json
import os
import re
import zipfile
from contextlib import suppress
from random import Random

import docx
import pytest

from kanwu import KanwuError, formats
from kanwu.checker.config import read_config
from kanwu.checker.word_lists import read_replacements, read_words
from kanwu.corpus.delimited import Csv
from kanwu.corpus.jsonl import JsonLines
from kanwu.corpus.table import Columns
from kanwu.correctors.redundancy.templates import read_templates
from kanwu.scoring.data_set import read_references
from kanwu.scoring.pairs import as_pair
from kanwu.server.annotated import read_annotated
from kanwu.text.edit import Edit

ROUNDS = int(os.environ.get("KANWU_FUZZ_ROUNDS", "150"))
ODD = [b"\0", b"\xff", b"\r", b"\n", b"\\", b'"', b"-1", b"9" * 5000, b"\\ud800", b"\xef\xbb\xbf"]
PIECE = re.compile(rb"[\xc0-\xff][\x80-\xbf]*|\w+|.", re.DOTALL)
CSV = 'id,text\r\n1,"去""公圆""\n了"\r\n2,公圆\r\n'
JSONL = '{"text": "去公圆\\n\\u516c\\u5706", "a": [1, {"text": null}]}\n{"text": ["公圆"]}\n'


def damaged(data):
    random, pieces = Random(0), PIECE.findall(data)
    for _ in range(ROUNDS):
        copy = list(pieces)
        for _ in range(random.randint(1, 3)):
            at, source = random.randrange(len(copy) + 1), random.randrange(len(pieces))
            new = random.choice([[], [], [random.choice(ODD)], pieces[source : source + 4]])
            copy[at : at + random.choice([0, 1, 1, 5])] = new
        yield b"".join(copy)


def correct(document):
    found = re.finditer("圆", document.text)
    findings = document.findings(Edit(*m.span(), "圆", "园", "spelling", 1, "", "") for m in found)
    for edit in (finding.in_source for finding in findings):
        assert document.source[edit.start : edit.end] == edit.original
        document.place(edit.start)
    document.corrected(findings, tracked=True)
    return findings


def document(path):
    return correct(formats.read(path.read_bytes(), path.name, fields=["text"]))


def corpus(reader):
    def read(path):
        table = reader(path, Columns(("text",)))
        rows = [(row, ["", []]) for row in table.rows() if not row.fault]
        table.write(io.BytesIO(), rows)
        return rows

    return read


def references(path):
    return list(map(as_pair, read_references([path])))


def annotated(path):
    return correct(read_annotated(None, path.read_bytes().decode(errors="replace")))


SAMPLES = [
    ("a.txt", document, "kanwu-disable-next-line\n公圆\r\n去公圆"),
    (
        "a.md",
        document,
        "---\na: 1\n---\n# 公圆\n\n> - 去**公**[圆](a) `b` $c$ &amp; <b>公圆</b>\n\n|公圆|\n|-|\n\n"
        "!!! note\n    公圆[^1] {{ a }}\n\n```\na\n```\n",
    ),
    ("a.html", document, '<!DOCTYPE a><p id="a">公<b>圆</b>&#20844;<!-- a --><script>a</script>圆'),
    (
        "a.srt",
        document,
        "1\n00:00:01,000 --> 00:00:02,000\n<i>公</i>圆\n\n2\n0:0:3,0 --> 0:0:4,0\n圆",
    ),
    ("a.vtt", document, "WEBVTT\n\nNOTE a\n\n00:01.000 --> 00:02.000 line:1\n<v a>公圆&amp;\n"),
    (
        "a.ass",
        document,
        "[Events]\nFormat: Layer, Start, End, Style, Name, Text\n"
        "Dialogue: 0,0:00:01.00,0:00:02.00,a,b,{\\p0}公\\N圆\n",
    ),
    ("a.csv", document, CSV),
    ("a.jsonl", document, JSONL),
    ("corpus.csv", corpus(Csv), CSV),
    ("corpus.jsonl", corpus(JsonLines), JSONL),
    ("words.txt", read_words, "# 注\n勘误\n邛崃,成都\n"),
    ("replace.tsv", read_replacements, "帐号\t账号\t理由\n登陆\t登录\n"),
    (
        "kanwu.toml",
        read_config,
        'level = "balanced"\nthreads = 2\nallow = ["a"]\nexclude = ["b"]\nmodel = "c"\n'
        'replace = [{ pattern = "帐(号)", to = "账\\\\1" }]\n',
    ),
    (
        "templates.tsv",
        read_templates,
        "id\tlevel\tfault\tpattern\treason\texample\n@约 = 大约|约\n"
        "a\tbalanced\tstyle\t{@约}(!~是)…8#(岁|)[左右]$\t重复\t他大约三十岁左右。\n",
    ),
    ("pairs.jsonl", references, '{"source": "公圆", "targets": ["公园"], "doc": "a"}\n' * 2),
    ("pairs.tsv", references, "1\t公圆\t公园\n2\t好\t没有错误\n"),
    (
        "a.m2",
        references,
        "S He go to a home\nA 1 2|||R:VERB|||goes|||REQUIRED|||-NONE-|||0\n"
        "A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1\n\nS Hi\n",
    ),
    (
        "a.sgml",
        references,
        '<DOC nid="1">\n<TEXT>\n<P>\nHe go home. Hi.\n</P>\n</TEXT>\n<ANNOTATION teacher_id="1">\n'
        '<MISTAKE start_par="0" start_off="3" end_par="0" end_off="5">\n<TYPE>SVA</TYPE>\n'
        "<CORRECTION>goes</CORRECTION>\n</MISTAKE>\n</ANNOTATION>\n</DOC>\n",
    ),
    (
        "essays.json",
        references,
        json.dumps({"id": "a", "text": "He go home. Hi.", "edits": [[0, [[3, 5, "goes"]]]]}),
    ),
    (
        "data.json",
        annotated,
        '{"annotation": [{"text": "公"}, {"markup": "<b>", "interpretAs": ""}, {"text": "圆"}]}',
    ),
]


@pytest.mark.parametrize(("name", "read", "sample"), SAMPLES, ids=[each[0] for each in SAMPLES])
def test_damaged_files(tmp_path, name, read, sample):
    path = tmp_path / name
    path.write_bytes(sample.encode())
    assert read(path)
    for data in damaged(sample.encode()):
        path.write_bytes(data)
        with suppress(KanwuError):
            read(path)


@pytest.mark.parametrize("part", ["word/document.xml", "word/_rels/document.xml.rels", None])
def test_damaged_word_files(part):
    made, saved = docx.Document(), io.BytesIO()
    made.add_paragraph("去公").add_run("圆\t了").bold = True
    made.add_table(1, 1).cell(0, 0).text = "公圆"
    made.save(saved)
    with zipfile.ZipFile(saved) as whole:
        parts = {name: whole.read(name) for name in whole.namelist() if "styles" not in name}
    # Most of the part is namespaces that nothing uses.
    parts["word/document.xml"] = re.sub(
        rb' xmlns:(?!w=)\w+="[^"]*"', b"", parts["word/document.xml"]
    )
    parts["word/document.xml"] = re.sub(rb' mc:\w+="[^"]*"', b"", parts["word/document.xml"])

    def zipped(changed):
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in (parts | changed).items():
                if re.search(r"document|Types|^_rels", name):
                    archive.writestr(name, content)
        return file.getvalue()

    assert len(correct(formats.read(zipped({})))) == 2
    for data in damaged(parts[part] if part else zipped({})):
        with suppress(KanwuError):
            correct(formats.read(zipped({part: data}) if part else data, "a.docx"))
