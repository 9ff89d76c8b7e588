"""Tables and JSON Lines."""

import json

import pytest

from kanwu import KanwuError, formats


@pytest.mark.parametrize(
    "source",
    [
        "编号,Text\n公圆,去公{0}\n",
        "编号;text\r\n公圆;去,公{0}\r\n\r\n;\r\n2;公{0}",
        "sep=;\n编号;text\n公圆;公{0}\n",
        "公圆一览表\ntext\n\n编号, text ,备注\n1,公{0},公圆\n2\n",
        '"编号","text"\n公圆,"他说""去公{0}""，\n再去,公{0}"\n',
        "text\n去,公{0}\n",
        '编号\ttext\n公圆\t"去"公{0}\n',
        'text,编号\n"=IF(A1,""公圆"")",1\n公{0},公圆,,\n',
    ],
)
def test_only_the_named_column_changes(fix, source):
    assert fix("a.csv", source.format("圆"), fields=["text"]) == source.format("园")


def test_a_replacement_never_splits_a_cell(fix):
    assert fix("a.csv", "a,b\n甲,乙", {"甲": "1,2"}, fields=["a"]) == "a,b\n甲,乙"


@pytest.mark.parametrize("source", ["a,b\n甲=A1,乙", 'b,a\n乙,"甲 @A1"', "a\n丙"])
def test_an_edit_never_makes_a_formula(fix, source):
    assert fix("a.csv", source, {"甲": "", "丙": "+1"}, fields=["a"]) == source


def test_a_sign_inside_a_cell_is_no_formula(fix):
    assert fix("a.csv", "a\n乙甲=1\n-1甲", {"甲": ""}, fields=["a"]) == "a\n乙=1\n-1"


def test_only_the_named_keys_change(fix):
    source = (
        '{"公圆": 1.0e0,  "text":"\\"公@\\n", "id":"公圆", "meta":{"text":"公圆"}}\r\n\n'
        '{"chat": [{"role":"公圆","say":"公@"}, {"say":["公@", null]}], "text":"\\ud83d公@"}\n'
    )
    fixed = fix("a.jsonl", source.replace("@", "圆"), fields=["text", "chat.say"])
    assert fixed == source.replace("@", "园")


def test_escaped_json_stays_escaped(fix):
    def line(text):
        return json.dumps({"text": text})

    assert fix("a.jsonl", line("😀去步散，喜看书"), fields=["text"]) == line("😀去散步，喜欢看书")


@pytest.mark.parametrize(
    ("name", "source", "fields", "cause"),
    [
        ("a.csv", "标题\n编号;内容\n1;好", [], "--field: 编号, 内容"),
        ("a.csv", "编号,内容\n1,好", ["正文"], "no column 正文"),
        ("a.csv", "编号,内容\n1,好\n2,你好,世界", ["内容"], "line 3 has more cells"),
        ("a.csv", '编号,内容\n1,"好\n2,坏', ["内容"], "line 2 has a quote"),
        ("a.jsonl", '{"a": {"b": "好"}}', [], "--field: a.b"),
        ("a.jsonl", '{"a": "好"}', ["text"], "no text under text"),
        ("a.jsonl", '{"a": "好"}\n{"a": "好\n{"a": "好"}\n', ["a"], "line 2 is not valid JSON"),
        ("a.jsonl", "[" * 300 + "]" * 300, ["a"], "nested"),
        ("a.jsonl", "[" * 100_000, ["a"], "nested"),
    ],
    ids=range(9),
)
def test_an_unclear_file_is_refused_with_the_cause(name, source, fields, cause):
    with pytest.raises(KanwuError, match=cause):
        formats.read(source.encode(), name, fields=fields)
