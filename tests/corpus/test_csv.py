import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


def table(name, encoding="utf-8", **dialect):
    return list(csv.reader(io.StringIO(Path(name).read_bytes().decode(encoding), ""), **dialect))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_spreadsheet_keeps_its_bytes(corpus, put, encoding, delimiter):
    rows = [
        ("客户的意见,,", ""),
        ('编号, Text ,"备注"', ",text_corrected,text_edits"),
        ('007,"他说""好""\n今天,很好","1.10"', ',"他说""好""\n今天,很好",[]'),
        ('"008",天气很好, 有空格 ', ",天气很好,[]"),
        ("009,少了一格", ",,少了一格,[]"),
        (",,", ",,[]"),
    ]

    def saved(lines):
        return "\r\n".join(lines).replace(",", delimiter).encode(encoding)

    put("a.csv", saved(old for old, _ in rows))
    assert corpus("a.csv", "b.csv").code == 0
    assert Path("b.csv").read_bytes() == saved(map("".join, rows))


def test_the_edits_are_json_and_an_unnamed_index_is_no_header(corpus, put):
    put("a.tsv", "\ttext\n0\t去公圆\t\t\n1\ttext\n")
    corpus("a.tsv", "b.tsv")
    header, first, second = table("b.tsv", delimiter="\t")
    assert header == ["", "text", "text_corrected", "text_edits"]
    assert (first[2], json.loads(first[3])[0]["start"], first[4:]) == ("去公园", 1, ["", ""])
    assert second == ["1", "text", "text", "[]"]


def test_bad_rows_take_no_good_ones_with_them(corpus, put, records):
    lines = [
        "id,text",
        '1,"没有关上',
        "2,好",
        '3,"好,好"',
        "4,多,了",
        "5",
        '6,"引用"的话',
        "7,坏\udcff",
        '8,"到了最后',
        "9,好",
    ]
    put("a.csv", "\n".join(lines).encode(errors="surrogateescape"))
    assert corpus("a.csv", "b.csv").code == 0
    assert [row[0] for row in table("b.csv")] == ["id", "2", "3", "6", "9"]
    assert [(r["line"], r["reason"][:14]) for r in records("b.csv.rejects.jsonl")] == [
        (2, "has a quote th"),
        (5, "has more cells"),
        (6, "has 1 of the h"),
        (8, "has bytes that"),
        (9, "has a quote th"),
    ]


def test_big5_keeps_its_codes_and_gets_no_edit_that_it_cannot_hold(corpus, put):
    row = "我們的國家是這樣的,吉祥的公圓\n".encode("cp950")
    put("a.csv", b"id,text\n\xa2\xcc" + row)
    corpus("a.csv", "b.csv")
    new = ",吉祥的公圓,[]\n".encode("cp950")
    assert Path("b.csv").read_bytes().endswith(b"\n\xa2\xcc" + row[:-1] + new)


def test_no_edit_makes_a_cell_a_formula(corpus, put):
    put("a.csv", "text\n多余=1+1公圆\n")
    corpus("a.csv", "b.csv")
    assert table("b.csv")[1][1] == "多余=1+1公园"


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("id,body", "--field: id, body"),
        ("text,Text", "more than one"),
        ("text,text_edits", "prefix"),
    ],
)
def test_a_wrong_header_is_named(corpus, put, header, cause):
    put("a.csv", f"{header}\n1,2\n")
    code, _, err = corpus("a.csv", "b.csv")
    assert (code, cause in err) == (2, True)


CELL = st.lists(st.sampled_from(["公圆", "好", '"', ",", ";", "\n", "\r\n", "\r", " "])).map(
    "".join
)


@settings(max_examples=50, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(CELL, CELL, CELL)), st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))
def test_it_reads_whatever_the_csv_module_writes(corpus, put, rows, quoting):
    with Path("a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, quoting=quoting).writerows([("a", "text", "b"), *rows])
    assert corpus("a.csv", "b.csv", "--overwrite").code == 0
    assert [row[:4] for row in table("b.csv")[1:]] == [
        [*row, row[1].replace("公圆", "公园")] for row in rows
    ]


@settings(max_examples=80, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(['"', '""', ",", "\n", "\r", " ", "<{}>"]), max_size=30))
def test_each_piece_of_any_jumble_is_written_or_rejected(corpus, put, pieces):
    pieces = [piece.format(at) for at, piece in enumerate(pieces)]
    put("a.csv", "text,b\n" + "".join(pieces))
    assert corpus("a.csv", "b.csv", "--overwrite").code == 0
    outputs = [path.read_text("utf-8") for path in Path().glob("b.csv*")]
    for piece in (piece for piece in pieces if piece[0] == "<"):
        assert sum(piece in output for output in outputs) == 1
