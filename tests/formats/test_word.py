import io
import re
import zipfile
from xml.etree import ElementTree

import pytest
from docx import Document

from kanwu import KanwuError, formats
from kanwu.formats.document import Place
from kanwu.formats.word import package

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MAIN = "word/document.xml"
THEIRS = 'w:author="Editor" w:date="2020-01-01T00:00:00Z"'


def run(text, properties=""):
    return f"<w:r>{properties and f'<w:rPr>{properties}</w:rPr>'}<w:t>{text}</w:t></w:r>"


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def field(instruction, result):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = f"<w:r><w:instrText> {instruction}</w:instrText></w:r>"
    return mark("begin") + code + mark("separate") + run(result) + mark("end")


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def characters(xml, without):
    """Each character with its formatting and others' revisions, less our `without` marks."""

    def walk(element, marks):
        name, author = element.tag.removeprefix(W), element.get(f"{W}author")
        if name in ("ins", "del") and author != "Kanwu":
            marks = (*marks, name)
        if name == "r":
            marks = (*marks, *(each.tag.removeprefix(W) for each in element.findall(f"{W}rPr/*")))
        if name in ("t", "delText", "instrText"):
            yield from ((char, *marks) for char in element.text)
        elif name in ("tab", "fldChar", "footnoteReference"):
            yield (f"<{name}>", *marks)
        elif (name, author) != (without, "Kanwu"):
            for child in element:
                yield from walk(child, marks)

    return list(walk(ElementTree.fromstring(xml), ()))


def accepted(xml):
    return "".join(char for char, *marks in characters(xml, "del") if "del" not in marks)


BOXED = f"<w:txbxContent>{paragraph(run('框里公圆'))}</w:txbxContent>"
BOX = f"<w:pict><v:textbox>{BOXED}</v:textbox></w:pict>"
UNTOUCHED = "<w:p  w:rsidR='00A1'><w:pPr></w:pPr><w:r><w:t>没&#38169;&quot;</w:t></w:r></w:p>"
BODY = "".join(
    [
        paragraph(
            run("去公", "<w:b/>"),
            '<w:proofErr w:type="spellStart"/>',
            run("圆步", "<w:i/>"),
            run("散"),
        ),
        UNTOUCHED,
        paragraph("<w:r><w:rPr/><w:t>我门们&amp;</w:t><w:tab/><w:t>喜看书，因该</w:t></w:r>"),
        f"<w:tbl><w:tr><w:tc>{paragraph(run('表里高心'))}</w:tc></w:tr></w:tbl>",
        paragraph(
            f'<w:ins w:id="1" {THEIRS}>{run("插入公圆了")}</w:ins>',
            run("很高", f'<w:b/><w:rPrChange w:id="2" {THEIRS}><w:rPr/></w:rPrChange>'),
            f'<w:del w:id="3" {THEIRS}><w:r><w:delText>公圆</w:delText></w:r></w:del>',
            run("心的", f'<w:rPrChange w:id="4" {THEIRS}><w:rPr/></w:rPrChange>'),
        ),
        paragraph(
            f"<w:hyperlink w:anchor='a'>{run('链接公圆')}</w:hyperlink>",
            field("REF 公圆", "公圆"),
            field("HYPERLINK 公圆", "公圆"),
            "<m:oMath><m:r><m:t>公圆</m:t></m:r></m:oMath>",
            run("公圆", "<w:vanish/>"),
        ),
        paragraph(
            f'<w:r><w:t>因该</w:t><mc:AlternateContent><mc:Choice Requires="v">{BOX}</mc:Choice>'
            f"<mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent><w:t>高心</w:t></w:r>"
        ),
    ]
)


@pytest.fixture
def rich(docx):
    return docx(
        BODY,
        header=paragraph(run("页眉公圆")),
        footer=paragraph(run("页脚没错")),
        footnotes=f'<w:footnote w:id="1">{paragraph(run("脚注高心"))}</w:footnote>',
        comments=f'<w:comment w:id="9" {THEIRS}>{paragraph(run("旧批注公圆"))}</w:comment>',
    )


def test_all_that_a_person_typed_is_read_once(rich):
    assert formats.read(rich).text.replace("\ufffc", "_").split("\n\n") == [
        "去公圆步散",
        '没错"',
        "我门们&\t喜看书，因该",
        "表里高心",
        "插入公圆了很高心的",
        "链接公圆_公圆_",
        "框里公圆",
        "因该高心",
        "脚注高心",
        "页眉公圆",
        "页脚没错",
    ]


def test_a_table_of_contents_is_passed_over_but_a_broken_field_hides_nothing(docx):
    def opened(instruction):
        return field(instruction, "目录").rpartition("<w:r>")[0]

    end = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    contents = paragraph(opened("TOC")) + paragraph(field("HYPERLINK", "第一章"), end)
    body = contents + paragraph(opened("REF")) + paragraph(run("正文"))
    assert formats.read(docx(body)).text == "\ufffc\n\n正文"


def test_places_name_the_part_and_the_paragraph(rich):
    document = formats.read(rich)
    assert document.place(document.text.index("里高")) == Place(4, 2, part="document")
    assert document.place(document.text.index("页眉")) == Place(1, 1, part="header")


def test_rejecting_gives_the_original_and_accepting_the_plain_correction(fix, rich):
    old, tracked, plain = map(parts, (rich, fix("", rich, tracked=True), fix("", rich)))
    for name in (MAIN, "word/header.xml", "word/footnotes.xml"):
        assert characters(tracked[name], "ins") == characters(old[name], "ins")
        assert accepted(tracked[name]) == accepted(plain[name]) != accepted(old[name])
        assert b"Kanwu" not in plain[name]
    assert accepted(plain[MAIN]).count("框里公园") == 2
    assert characters(tracked[MAIN], "del")[:5] == [
        ("去", "b"),
        ("公", "b"),
        ("园", "i"),
        ("散", "i"),
        ("步",),
    ]


def test_nothing_else_changes_by_one_byte(fix, rich):
    old, new = parts(rich), parts(fix("", rich, tracked=True))
    assert list(new) == list(old)
    changed = {name.removeprefix("word/") for name in old if old[name] != new[name]}
    assert changed == {"document.xml", "header.xml", "footnotes.xml", "comments.xml"}
    assert UNTOUCHED.encode() in new[MAIN]
    assert new["word/comments.xml"].startswith(old["word/comments.xml"].split(b"</w:comments>")[0])


def test_revisions_are_well_formed(fix, rich):
    files = parts(fix("", rich, tracked=True))
    assert b"comment" not in files["word/footnotes.xml"] + files["word/header.xml"]
    root = ElementTree.fromstring(files[MAIN])
    ids = [each.get(f"{W}id") for each in root.iter() if each.get(f"{W}author")]
    assert len(ids) == len(set(ids))
    assert not root.findall(f".//{W}ins/{W}ins")
    assert not root.findall(f".//{W}del//{W}t")
    assert all({child.tag for child in each} - {f"{W}rPr"} for each in root.iter(f"{W}r"))
    starts, ends, references = (
        [each.get(f"{W}id") for each in root.iter(f"{W}comment{name}")]
        for name in ("RangeStart", "RangeEnd", "Reference")
    )
    assert starts == ends == references
    assert len(set(starts) - {"9"}) == 12


def test_another_program_reads_the_comments(fix):
    document, output = Document(), io.BytesIO()
    document.add_paragraph("去公圆")
    document.save(output)
    once = fix("", output.getvalue(), {"公圆": "<园>"}, tracked=True)
    twice = fix("", once, {"去": "到"}, tracked=True)
    assert [(each.author, each.text) for each in Document(io.BytesIO(twice)).comments] == [
        ("Kanwu", "“公圆”应为“<园>”"),
        ("Kanwu", "“去”应为“到”"),
    ]


@pytest.mark.parametrize(
    "respell",
    [
        lambda xml: re.sub(r"\bw(?=[:=])", "ns0", xml).encode(),
        lambda xml: xml.encode("utf-16"),
        lambda xml: xml.replace("><w:", ">\r\n  <w:").encode(),
        lambda xml: xml.replace(
            W[1:-1], "http://purl.oclc.org/ooxml/wordprocessingml/main"
        ).encode(),
    ],
    ids=["prefix", "utf-16", "indented", "strict"],
)
def test_other_spellings_of_the_xml(fix, rich, respell):
    files = parts(rich)
    data = repack(files | {MAIN: respell(files[MAIN].decode())})
    assert formats.read(fix("", data, tracked=True)).text == formats.read(fix("", rich)).text


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda files: repack(files)[:-200], "truncated"),
        (lambda files: repack({"a.txt": "a"}), "not a Word document"),
        (lambda files: repack(files | {MAIN: files[MAIN][:-9]}), "damaged"),
        (
            lambda files: repack(files | {MAIN: b'<!DOCTYPE d [<!ENTITY e "x">]>' + files[MAIN]}),
            "document type",
        ),
        (
            lambda files: repack(
                files | {MAIN: files[MAIN].replace(b"<w:body>", b"<w:body>" * 2000)}
            ),
            "nested",
        ),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(rich, spoil, cause):
    with pytest.raises(KanwuError, match=cause):
        formats.read(spoil(parts(rich)), "a.docx")


def test_a_file_that_unpacks_past_the_limit_is_not_unpacked(rich, monkeypatch):
    monkeypatch.setattr(package, "MAX_UNPACKED", 1000)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(KanwuError, match="unpacks to more"):
        formats.read(rich)
