import pytest

from kanwu import KanwuError, formats
from kanwu.formats.document import Place


def test_findings_have_page_numbers_and_a_sentence_runs_over_the_page(find, pdf):
    data = pdf(["第一页", "我们一起", "- 1 -"], ["走，", "去公 圆散步。"])
    document = formats.read(data, "a.pdf")
    assert document.text == "第一页\n我们一起\n走，\n去公圆散步。\n"
    (finding,) = document.findings(find(document.text))
    assert document.place(finding.in_source.start) == Place(2, 3, page=2)
    assert document.corrected([]) == data
    with pytest.raises(KanwuError, match="not corrected"):
        document.corrected([finding])


def test_a_pdf_without_text_or_cut_short_is_refused(pdf):
    with pytest.raises(KanwuError, match="OCR"):
        formats.read(pdf([]))
    with pytest.raises(KanwuError, match="truncated"):
        formats.read(pdf(["文字"])[:60])
