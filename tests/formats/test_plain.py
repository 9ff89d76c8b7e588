import pytest

from kanwu import KanwuError, formats

TEXT = "我們去公圆。\r\n第二行\r最后\n"


@pytest.mark.parametrize(
    ("encoding", "bom"),
    [
        ("utf-8", ""),
        ("utf-8", "\ufeff"),
        ("utf-16-le", "\ufeff"),
        ("utf-16-be", "\ufeff"),
        ("utf-16-le", ""),
        ("gb18030", ""),
    ],
)
def test_the_encoding_and_the_line_ends_are_kept(fix, encoding, bom):
    data = (bom + TEXT).encode(encoding)
    assert formats.read(data).text == TEXT
    assert fix("a.txt", data) == (bom + TEXT.replace("圆", "园")).encode(encoding)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("你好世界", "gb18030"),
        ("今天天气很好", "gb18030"),
        ("這是一個測試", "gb18030"),
        ("阿托伐他汀\n氯吡格雷\n", "gb18030"),
        ("你好世界", "big5"),
        ("今天天氣很好", "big5"),
        ("plain English\n" * 2000 + "我們去公園", "big5"),
    ],
    ids=lambda value: value[-7:],
)
def test_a_little_chinese_is_enough_to_know_the_encoding(text, encoding):
    assert formats.read(text.encode(encoding)).text == text


def test_big5_keeps_a_character_saved_under_its_second_code(fix):
    ten = b"\xa2\xcc"
    data = ten + "個人一起去公圓散步。".encode("big5")
    assert fix("a.txt", data, {"公圓": "公園"}) == ten + "個人一起去公園散步。".encode("big5")


def test_a_replacement_that_the_encoding_cannot_hold_is_left_out(find):
    document = formats.read("我們去公圓，大家很高心。".encode("big5"))
    findings = document.findings(find(document.text, {"公圓": "公园", "高心": "高興"}))
    assert [finding.obstacle for finding in findings] == ["Big5 has no such character", None]
    assert document.corrected(findings).decode("big5") == "我們去公圓，大家很高興。"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"\0\1\2\3", "binary"),
        ("今天天气很好，我们一起去公园散步。".encode()[:-1], "damaged"),
        ("Café résumé naïve".encode("cp1252"), "not in UTF-8"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "save it as .docx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (b"{\\rtf1 text}", "Rich Text"),
    ],
    ids=range(7),
)
def test_what_is_not_text_is_refused(data, cause):
    with pytest.raises(KanwuError, match=cause):
        formats.read(data, "a.txt")


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 10)
    with pytest.raises(KanwuError, match="larger"):
        formats.read(b"x" * 11)


def test_places_count_every_kind_of_line_end():
    document = formats.read(TEXT.encode())
    assert [document.place(TEXT.index(char))[:2] for char in "圆二后"] == [(1, 5), (2, 2), (3, 2)]


def test_comments_skip_a_line_or_a_region(fix):
    source = (
        "公圆 <!-- kanwu-disable-line -->\n\n公{0}\n\n<!-- kanwu-disable-next-line -->\n\n公圆\n\n"
        "公{0}\n\n<!-- kanwu-disable -->\n公圆\n\n公圆\n<!-- kanwu-enable -->\n\n公{0}\n"
    )
    for name in ("a.txt", "a.md", "a.html"):
        assert fix(name, source.format("圆")) == source.format("园")


def test_a_directive_shown_as_code_does_not_count(fix):
    assert fix("a.md", "`<!-- kanwu-disable -->` 公圆").endswith("公园")
