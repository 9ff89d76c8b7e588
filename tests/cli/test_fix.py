import io
import tomllib
import zipfile
from pathlib import Path

import pytest
from docx import Document

from kanwu import formats

TEXT = "去公圆，很高心。\r\n"


def test_fix_prints_and_is_cautious_unless_told(kanwu, put):
    file = put("a.txt", TEXT)
    assert kanwu("fix", "a.txt")[:2] == (0, "去公园，很高心。\r\n".encode())
    assert kanwu("fix", "-", "--level", "balanced", stdin=TEXT).out == "去公园，很高兴。\r\n"
    assert file.read_bytes() == TEXT.encode()


def test_write_saves_only_the_files_that_change(kanwu, put):
    wrong, right = put("d/a.md", TEXT.encode("gb18030")), put("d/b.md", "很好")
    put("d/c.pdf", "never read")
    inode = right.stat().st_ino
    assert kanwu("fix", "d", "--write") == (0, b"", "d/a.md: 1 correction\n")
    assert wrong.read_bytes() == "去公园，很高心。\r\n".encode("gb18030")
    assert right.stat().st_ino == inode


def test_output_is_written_even_with_nothing_to_correct(kanwu):
    assert kanwu("fix", "-", "--output", "b.txt", stdin="很好").code == 0
    assert Path("b.txt").read_text("utf-8") == "很好"
    outcome = kanwu("fix", "-", "--output", "gone/b.txt", stdin="很好")
    assert (outcome.code, outcome.err) == (2, "kanwu: gone/b.txt: No such file or directory\n")


def test_a_correction_that_the_file_cannot_hold_is_told(kanwu, put):
    data = "今天大家都很高心。".encode("big5")
    put("a.txt", data)
    outcome = kanwu("fix", "a.txt", "--level", "balanced")
    assert outcome[:2] == (1, data)
    assert outcome.err.startswith("a.txt:1:8: left as it is, since Big5")


def test_a_file_that_changed_meanwhile_is_not_overwritten(kanwu, put, monkeypatch):
    file, read = put("a.txt", TEXT), formats.read
    monkeypatch.setattr(formats, "read", lambda *a, **k: put("a.txt", "new") and read(*a, **k))
    assert kanwu("fix", "a.txt", "--write").code == 2
    assert file.read_text() == "new"


@pytest.mark.parametrize(
    ("flags", "text", "tracked"),
    [([], "去公园，很高兴。", True), (["--accept"], "去公园，很高心。", False)],
)
def test_word_is_tracked_and_balanced_or_plain_and_cautious(kanwu, flags, text, tracked):
    document = Document()
    document.add_paragraph(TEXT.strip())
    document.save("a.docx")
    assert kanwu("fix", "a.docx", *flags)[:2] == (2, b"")
    assert kanwu("check", "a.docx").out.startswith("a.docx: paragraph 1, column 3:")
    assert kanwu("check", "a.docx", "--format", "diff")[:2] == (2, b"")
    assert kanwu("fix", "a.docx", "--output", "b.docx", *flags).code == 0
    data = Path("b.docx").read_bytes()
    assert formats.read(data).text == text
    assert (b"<w:del " in zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml")) == tracked


def test_interactive_accepts_skips_allows_and_quits(kanwu, put):
    first, second = put("a.txt", "高心，高心，公圆，公圆，高心"), put("b.txt", "公圆，高心，高心")
    answers = "y\nwhat\nn\na\nY\ny\nq\n"
    assert kanwu("fix", "a.txt", "b.txt", "--write", "--interactive", stdin=answers).code == 0
    assert first.read_text("utf-8") == "高兴，高心，公圆，公圆，高兴"
    assert second.read_text("utf-8") == "公圆，高兴，高心"
    assert tomllib.loads(Path("kanwu.toml").read_text("utf-8")) == {"allow": ["公圆"]}


def test_interactive_with_no_answers_changes_nothing(kanwu, put):
    put("a.txt", TEXT)
    assert kanwu("fix", "a.txt", "--interactive").out == TEXT
