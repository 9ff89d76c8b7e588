import base64
import bz2
import gzip
import json
import lzma
from compression import zstd
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


def test_a_row_gets_its_corrected_text_and_its_edits(corpus, put, records):
    put("a.jsonl", ["😀去公圆", "很好", "", None, "公圆多余公圆"])
    code, out, err = corpus("a.jsonl", "b.jsonl")
    assert (code, err) == (0, "")
    rows = records("b.jsonl")
    assert [row["text_corrected"] for row in rows] == ["😀去公园", "很好", "", None, "公园公园"]
    assert [row["text_edits"] for row in rows[1:4]] == [[], [], None]
    assert rows[0]["text_edits"][0].items() >= {"start": 2, "end": 4, "original": "公圆"}.items()
    assert [line.strip() for line in out.splitlines()] == [
        "5 rows written to 1 file; 2 changed by 4 edits",
        "The commonest edits:",
        '3  "公圆" → "公园"',
        '1  "多余" → ""',
    ]
    assert not Path("b.jsonl.rejects.jsonl").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gb18030"])
def test_the_rest_of_a_line_stays_byte_for_byte(corpus, put, encoding):
    start = (
        f'{{ "z":{"9" * 5000},"f":1.10,"e":1E400,"n":NaN,"d":1,"d":null,"s":"\\u4e2d\\/\u2028}}",'
        '"o":{"text":[-0.0,{}]},"text":"今天的天气很好" '
    )
    put("a.jsonl", f"{start}}} \r\n\r\n{start}}}".encode(encoding))
    assert corpus("a.jsonl", "b.jsonl").code == 0
    new = f'{start}, "text_corrected": "今天的天气很好", "text_edits": []}}'
    assert Path("b.jsonl").read_bytes() == f"{new} \r\n{new}".encode(encoding)


def test_a_bad_row_goes_to_the_rejects_with_its_reason(corpus, put, records):
    bad = {
        b'{"text": "cut': "JSON value",
        b'["text"]': "not a JSON object",
        b'{"body": "a"}': "has no text; its keys are body",
        b'{"text": 7}': "has a number under text",
        b'{"text": "a\xff\xfe"}': "not UTF-8",
        b'{"text": "a", "text_edits": 1}': "--prefix",
        b"[" * 100_000: "nested",
        b'{"text": ' + b"[" * 50 + b"]" * 50 + b"}": "deep",
    }
    good = '{"text": "去公圆"}\n'.encode()
    put("a.jsonl", b"".join(line + b"\n" + good for line in bad))
    code, out, _ = corpus("a.jsonl", "b.jsonl")
    assert code == 0
    assert "8 rows rejected: see b.jsonl.rejects.jsonl" in out
    assert len(records("b.jsonl")) == len(bad)
    rejects = records("b.jsonl.rejects.jsonl")
    assert [reject["line"] for reject in rejects] == list(range(1, 16, 2))
    for reject, (line, reason) in zip(rejects, bad.items(), strict=True):
        assert reason in reject["reason"]
        assert (
            reject.get("raw", "").encode() or base64.b64decode(reject["base64"])
        ) == line + b"\n"


def test_fields_lead_through_objects_and_lists(corpus, put, records):
    row = {"a.b": "公圆", "messages": [{"content": "去公圆"}, {"tool": 1}, {"content": ["公圆"]}]}
    put("a.jsonl", json.dumps(row))
    corpus("a.jsonl", "b.jsonl", "--field", "messages.content", "--field", "a.b", "--prefix", "k_")
    (written,) = records("b.jsonl")
    assert written["k_messages_content_corrected"] == ["去公园", None, ["公园"]]
    assert written["k_messages_content_edits"][2][0][0]["replacement"] == "公园"
    assert written["k_a_b_corrected"] == "公园"
    assert "has no messages.text" in corpus("a.jsonl", "c.jsonl", "--field", "messages.text").err


@pytest.mark.parametrize(
    ("suffix", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("zst", zstd)]
)
def test_compression_follows_each_name(corpus, put, suffix, codec):
    plain = put("a.jsonl", [f"公圆{at}" for at in range(3000)]).read_bytes()
    put(f"a.jsonl.{suffix}", codec.compress(plain))
    corpus(f"a.jsonl.{suffix}", "b.jsonl")
    corpus("a.jsonl", f"c.jsonl.{suffix}")
    assert codec.decompress(Path(f"c.jsonl.{suffix}").read_bytes()) == Path("b.jsonl").read_bytes()
    put(f"cut.jsonl.{suffix}", codec.compress(plain)[:-9])
    code, _, err = corpus(f"cut.jsonl.{suffix}", "d.jsonl")
    assert (code, "is damaged or cut short" in err, Path("d.jsonl").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"body": "a"}\n', "has no text; its keys are body"),
        ('[\n  {\n    "text": "a"\n  }\n]', "is not a whole JSON value"),
        ('[{"text": "a"}]', "one object a line"),
    ],
)
def test_a_file_with_no_usable_row_is_refused_at_once(corpus, put, content, cause):
    put("a.jsonl", content)
    code, _, err = corpus("a.jsonl", "out/b.jsonl")
    assert (code, cause in err, Path("out").exists()) == (2, True, False)


ANY = st.lists(st.sampled_from(["公圆", "\ud83d", '"', "\\", "}"]) | st.text(max_size=3)).map(
    "".join
)
JUNK = st.lists(st.sampled_from([*(bytes([b]) for b in b'{}[]":,\\ \0\r\xff'), b'"text"', b"1"]))


@settings(max_examples=80, suppress_health_check=list(HealthCheck))
@given(st.lists(ANY | JUNK.map(b"".join), max_size=8))
def test_every_line_comes_out_once(corpus, put, records, items):
    texts = ["好", *(item for item in items if isinstance(item, str))]
    lines = [json.dumps({"text": i}).encode() if isinstance(i, str) else i for i in ["好", *items]]
    put("a.jsonl", data := b"\n".join(lines))
    assert corpus("a.jsonl", "b.jsonl", "--overwrite").code == 0
    written, rejects = records("b.jsonl"), Path("b.jsonl.rejects.jsonl")
    assert [row["text_corrected"] for row in written] == [t.replace("公圆", "公园") for t in texts]
    rejected = len(records(rejects)) if rejects.exists() else 0
    assert len(written) + rejected == sum(bool(line.strip()) for line in data.splitlines())
