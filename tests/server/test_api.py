import io
import zipfile

import docx
import pytest

TEXT = "😀他很建康，很高心。"


def edits(client, text=TEXT, **options):
    response = client.post("/api/check", json={"text": text, **options})
    assert response.status_code == 200, response.text
    return response.json()["edits"]


def originals(*args, **options):
    return [edit["original"] for edit in edits(*args, **options)]


def test_offsets_count_code_points_in_the_text_as_sent(client):
    text = "\ufeff\0" + TEXT
    assert [text[edit["start"] : edit["end"]] for edit in edits(client, text)] == ["建", "心"]


def test_options_go_on_top_of_the_servers(start):
    client = start(allow=["建康"], level="thorough")
    assert originals(client, TEXT + "在公圆。") == ["心", "圆"]
    assert originals(client, TEXT + "在公圆。", allow=["高心"]) == ["圆"]
    assert originals(client, TEXT + "在公圆。", level="balanced") == ["心"]
    assert originals(client, only=["punctuation"]) == []


@pytest.mark.parametrize("text", ["他很建康。", "他的的朋友。", "我去图书看书。", "请登陆网站。"])
def test_allowing_the_word_silences_the_edit(start, text):
    client = start(replace={"登陆": "登录"})
    (edit,) = edits(client, text)
    assert len(edit["word"]) > 1
    assert edits(client, text, allow=[edit["word"]]) == []


def test_fix_is_cautious_and_leaves_markup_alone(client):
    body = {"text": "他很**建**康，很高心。\r\n\r\n    建康", "format": "markdown"}
    assert client.post("/api/fix", json=body).json()["text"] == body["text"].replace("建", "健", 1)


def test_a_file_keeps_its_encoding_and_what_is_skipped(client):
    data = "# 标题\r\n\r\n他很建康，我们很高心。\r\n".encode("gb18030")
    query = {"name": "a.md", "level": "balanced"}
    found = client.post("/api/file/check", params=query, content=data).json()
    first, second = found["edits"]
    assert found["text"][second["start"]] == "心"
    fixed = client.post("/api/file/fix", params=query | {"skip": first["start"]}, content=data)
    assert fixed.content == data.decode("gb18030").replace("心", "兴").encode("gb18030")


def test_word_gets_tracked_changes_unless_they_are_accepted(client):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(TEXT)
    document.save(file)

    def fixed(**query):
        query["name"] = "a.docx"
        return io.BytesIO(
            client.post("/api/file/fix", params=query, content=file.getvalue()).content
        )

    assert zipfile.ZipFile(fixed()).read("word/document.xml").count(b"<w:ins ") == 2
    assert docx.Document(fixed(accept=True)).paragraphs[0].text == "😀他很健康，很高心。"


def test_wrong_requests_get_400_and_the_cause(client):
    cases = [
        ("/api/check", "{", "truncated"),
        ("/api/check", "{}", "`text`"),
        ("/api/check", '{"text": "", "level": "high"}', "`level`"),
        ("/api/check", '{"text": "", "model": "/tmp"}', "`model`"),
        ("/api/check", '{"text": "", "disable": ["nothing"]}', "unknown rule"),
        ("/api/check", '{"text": "建康"}'.encode("gbk"), "UTF-8"),
        ("/api/file/check", "文字", "`name`"),
        ("/api/file/fix?name=a.docx", "PK\3\4", "a.docx: "),
    ]
    for path, body, cause in cases:
        response = client.post(path, content=body)
        assert response.status_code == 400
        assert cause in response.json()["error"]


def test_the_description_fits_the_answers(client):
    described = client.get("/openapi.json").json()
    example = described["paths"]["/api/check"]["post"]["requestBody"]["content"]
    (edit,) = edits(client, **example["application/json"]["example"])
    schema = described["components"]["schemas"]["Suggestion"]
    assert set(edit) == set(schema["properties"])
    assert set(schema["required"]) == set(edit) - {"stage"}
