import json
from urllib.parse import urlencode

import language_tool_python
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kanwu.server.forms import fields

TEXT = "😀他很建康。\r\n我去图书看书,很高心。"
FIXED = "😀他很健康。\r\n我去图书馆看书，很高兴。"


def matches(client, **form):
    response = client.post("/v2/check", data={"language": "zh-CN", **form})
    assert response.status_code == 200, response.text
    return response.json()["matches"]


def rules(client, text="他很建康,他的的朋友在公圆。", **form):
    return [match["rule"]["id"] for match in matches(client, text=text, **form)]


def cut(text, offset, length):
    return text.encode("utf-16-le")[2 * offset : 2 * (offset + length)].decode("utf-16-le")


def applied(text, found):
    units = bytearray(text.encode("utf-16-le"))
    for match in reversed(found):
        span = slice(2 * match["offset"], 2 * (match["offset"] + match["length"]))
        units[span] = match["replacements"][0]["value"].encode("utf-16-le")
    return units.decode("utf-16-le")


def test_the_python_client_works(client):
    with language_tool_python.LanguageTool("zh-CN", remote_server=str(client.base_url)) as tool:
        assert tool.correct(TEXT) == FIXED
        first = tool.check(TEXT)[0]
        assert (first.offset, first.category, first.sentence) == (3, "TYPOS", "😀他很建康。")
        tool.disable_spellchecking()
        assert [match.category for match in tool.check(TEXT)] == ["GRAMMAR", "PUNCTUATION"]


def test_get_and_raw_utf8_give_what_a_form_gives(client):
    expected = matches(client, text=TEXT)
    assert applied(TEXT, expected) == FIXED
    by_get = client.get("/v2/check", params={"language": "auto", "text": TEXT})
    by_curl = client.post("/v2/check?language=zh", content=f"text={TEXT}")
    assert by_get.json()["matches"] == by_curl.json()["matches"] == expected


def test_annotated_offsets_count_the_markup(client):
    parts = [
        {"markup": "<p title='建康😀'>"},
        {"text": "他很"},
        {"markup": "<b>"},
        {"text": "建"},
        {"markup": "</b>"},
        {"text": "康，很高"},
        {"markup": "<p>", "interpretAs": "\n\n"},
        {"text": "心情好。"},
        {"markup": "&x;", "interpretAs": "建康"},
    ]
    source = "".join(part.get("text") or part["markup"] for part in parts)
    found = matches(client, data=json.dumps({"annotation": parts}))
    assert applied(source, found) == source.replace("<b>建", "<b>健")
    assert found[0]["sentence"] == "他很建康，很高"


def test_data_may_hold_plain_text(client):
    assert matches(client, data=json.dumps({"text": TEXT})) == matches(client, text=TEXT)


_PIECES = st.sampled_from(
    ["建康", "图书", "看", "的", "好,", "😀", "𠮷", "。", "\r\n", "“", " ", "+%&"]
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.lists(_PIECES, max_size=40).map("".join))
def test_matches_make_the_edits_of_the_json_interface(client, text):
    found = matches(client, text=text)
    fixed = client.post("/api/fix", json={"text": text, "level": "balanced"}).json()["text"]
    assert applied(text, found) == fixed
    for match in found:
        context = match["context"]
        marked = cut(text, match["offset"], match["length"])
        assert marked == cut(context["text"], context["offset"], context["length"])


@given(st.dictionaries(st.text(), st.text(max_size=3), max_size=2), st.sampled_from([1, 9000]))
def test_a_form_is_read_back_as_it_was_written(form, repeats):
    form = {name: [value * repeats] for name, value in form.items()}
    assert fields(urlencode(form, doseq=True).encode()) == form


def test_an_insertion_has_something_to_underline(client):
    (match,) = matches(client, text="我去图书看书。")
    assert (match["offset"], match["length"], match["replacements"]) == (3, 1, [{"value": "书馆"}])


def test_switches(client):
    spelling, comma, repeat = rules(client)
    assert rules(client, disabledRules=f"WHITESPACE_RULE,{comma}") == [spelling, repeat]
    assert rules(client, disabledCategories="TYPOS,GRAMMAR") == [comma]
    assert rules(client, disabledCategories="TYPOS,GRAMMAR", enabledRules=repeat) == [comma, repeat]
    only = {"enabledOnly": "true", "enabledRules": repeat, "enabledCategories": "TYPOS"}
    assert rules(client, **only) == [spelling, repeat]
    assert rules(client, mode="allButTextLevelOnly") == [spelling, comma, repeat]
    assert rules(client, mode="textLevelOnly") == []


def test_picky_adds_matches_and_tags_them(client):
    found = matches(client, text="他很建康，住在公圆。", level="picky")
    assert [match["rule"].get("tags") for match in found] == [None, ["picky"]]


@pytest.mark.parametrize(
    ("language", "text", "code"),
    [
        ("auto", "这里很热闹。", "zh-CN"),
        ("auto", "這裡很熱鬧。", "zh-TW"),
        ("auto", "", "zh-CN"),
        ("zh-hk", "这里", "zh-HK"),
        ("zh_Hans_CN", "這裡", "zh-CN"),
    ],
)
def test_language(client, language, text, code):
    answer = client.post("/v2/check", data={"language": language, "text": text}).json()
    assert answer["language"]["code"] == code
    assert code in [each["longCode"] for each in client.get("/v2/languages").json()]


def test_wrong_requests_get_400_and_the_cause(client):
    cases = {
        "language=zh-CN": "'text' or 'data'",
        "language=zh-CN&text=a&data={}": "'text' or 'data'",
        "text=a": "'language' is missing",
        "text=a&language=de-DE": "'de-DE' is not a language",
        "text=a&language=auto&level=high": "unknown level",
        "text=a&language=auto&mode=some": "unknown mode",
        "text=a&language=auto&enabledOnly=true": "needs enabledRules",
        "text=a&language=auto&enabledOnly=true&enabledRules=a&disabledRules=b": "cannot go with",
        "text=%BD%A8%BF%B5&language=auto": "UTF-8",
        "language=auto&data={": "cannot read 'data'",
        "language=auto&data={}": "'text' or 'annotation'",
        'language=auto&data={"annotation":[{}]}': "'text' or 'markup'",
        'language=auto&data={"annotation":[{"text":"a","interpretAs":"b"}]}': "'interpretAs'",
        'language=auto&data={"x":' + "[" * 900_000: "nested",
    }
    for body, cause in cases.items():
        response = client.post("/v2/check", content=body)
        assert response.status_code == 400
        assert response.text.startswith("Error: ")
        assert cause in response.text
    assert client.get("/v2/words").status_code == 404
