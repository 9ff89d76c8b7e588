from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def test_types_and_metadata_stay(corpus):
    columns = {
        "big": pa.array([2**64 - 1, None, 0], pa.uint64()),
        "money": pa.array([Decimal("1.10"), None, Decimal("-3.00")], pa.decimal128(20, 2)),
        "when": pa.array([1, 2, None], pa.timestamp("ns", "Asia/Shanghai")),
        "kind": pa.array(["b", "a", "b"]).dictionary_encode(),
        "tags": pa.array([[("k", 1)], None, []], pa.map_(pa.string(), pa.int8())),
        "vector": pa.array([[0.1, -0.0]] * 3, pa.list_(pa.float32(), 2)),
        "id": pa.array([bytes(16)] * 3, pa.uuid()),
        "text": pa.array(["去公圆", None, "好"], pa.large_string()),
    }
    fields = [pa.field(n, c.type, n != "vector", {"about": n}) for n, c in columns.items()]
    table = pa.table([*columns.values()], pa.schema(fields, {"owner": "我们"}))
    with pq.ParquetWriter("a.parquet", table.schema, compression="zstd") as writer:
        writer.write_table(table, row_group_size=2)
        writer.add_key_value_metadata({"late": "1"})
    assert corpus("a.parquet", "b.parquet").code == 0
    old, new = pq.read_table("a.parquet"), pq.read_table("b.parquet")
    assert new.select(old.column_names).equals(old, check_metadata=True)
    assert new["text_corrected"].to_pylist() == ["去公园", None, "好"]
    (edit,), *others = new["text_edits"].to_pylist()
    assert (edit["start"], edit["confidence"], others) == (1, 0.9, [None, []])
    about = pq.read_metadata("b.parquet")
    assert (about.num_row_groups, about.row_group(0).column(0).compression) == (2, "ZSTD")
    assert about.metadata[b"late"] == b"1"


@pytest.mark.parametrize(("unit", "time"), [("us", datetime(9999, 12, 31)), ("ns", 10**18 + 1)])
def test_int96_timestamps_stay(corpus, unit, time):
    table = pa.table({"when": pa.array([time], pa.timestamp(unit)), "text": ["好"]})
    pq.write_table(table, "a.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    corpus("a.parquet", "b.parquet")
    written = pq.ParquetFile("b.parquet", coerce_int96_timestamp_unit=unit)
    assert written.schema.column(0).physical_type == "INT96"
    assert written.read(["when", "text"]).equals(table)


def test_nested_texts_keep_their_shape(corpus):
    chats = [[{"content": "公圆", "n": 1}, {"content": None, "n": 2}], None, []]
    pq.write_table(pa.table({"messages": chats}), "a.parquet")
    corpus("a.parquet", "b.parquet", "--field", "messages.content")
    written = pq.read_table("b.parquet")
    assert written["messages_content_corrected"].to_pylist() == [["公园", None], None, []]
    assert written["messages"].to_pylist() == chats


def test_a_row_that_is_not_utf8_is_rejected(corpus, records):
    texts = pa.array([b"a", b"\xff", "公圆".encode(), b"\xfe"]).view(pa.string())
    pq.write_table(pa.table({"id": range(4), "text": texts}), "a.parquet", row_group_size=3)
    corpus("a.parquet", "b.parquet")
    written = pq.read_table("b.parquet", columns=["id", "text_corrected"]).to_pydict()
    assert written == {"id": [0, 2], "text_corrected": ["a", "公园"]}
    assert [reject["row"] for reject in records("b.parquet.rejects.jsonl")] == [2, 4]


def test_no_rows(corpus):
    pq.write_table(pa.table({"text": pa.array([], pa.string())}), "a.parquet")
    assert corpus("a.parquet", "b.parquet").code == 0
    assert pq.read_table("b.parquet").shape == (0, 3)


def test_refusals_name_their_cause(corpus, put, monkeypatch):
    pq.write_table(pa.table({"n": [1], "body": ["a"]}), "a.parquet")
    assert "--field: n, body" in corpus("a.parquet", "b.parquet").err
    assert "has int64" in corpus("a.parquet", "b.parquet", "--field", "n").err
    put("c.parquet", "text")
    assert "c.parquet: cannot be read as Parquet" in corpus("c.parquet", "b.parquet").err
    monkeypatch.setattr("kanwu.errors.find_spec", lambda _: None)
    (line,) = corpus("a.parquet", "b.parquet").err.splitlines()
    assert "needs the parquet extra" in line
