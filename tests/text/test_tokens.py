import pytest
from hypothesis import given
from hypothesis import strategies as st

from kanwu.text.chars import is_han
from kanwu.text.spans import untouchable
from kanwu.text.tokens import tokenise


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("升级到iOS 17.2,好吗?", "升级到A0，好吗？"),
        ("共3,500.00元", "共0元"),
        ("见https://example.com/帮助?q=1。", "见A。"),
        ("他說「好」", "他說“好”"),
        ("会议通知 各部门注意", "会议通知，各部门注意"),
        ("我 们 今 天 开 会", "我们今天开会"),
        ("影\r\n响\u200b力", "影响力"),
        ("好👨‍👩‍👧啊", "好\ufffd啊"),
    ],
)
def test_reading(text, reading):
    assert tokenise(text).reading == reading


@given(st.text(st.characters() | st.sampled_from("我们 的A1,\n")))
def test_every_chinese_token_points_at_itself(text):
    tokens = tokenise(text)
    assert list(tokens.offsets) == sorted(set(tokens.offsets))
    for char, offset in zip(tokens.reading, tokens.offsets, strict=True):
        assert text[offset] == char or not is_han(char)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("访问www.example.com了解详情", ["www.example.com"]),
        ("见https://example.com/wiki/勘误，再说", ["https://example.com/wiki/勘误"]),
        ("写信到li.si@example.cn吧", ["li.si@example.cn"]),
        (r"打开C:\资料\年报.docx看看", [r"C:\资料\年报.docx"]),
        ("运行`打印 你好`即可", ["`打印 你好`"]),
        ("增加/删除/修改，每秒3/4个", []),
    ],
)
def test_untouchable(text, found):
    assert [text[start:end] for start, end in untouchable(text)] == found
