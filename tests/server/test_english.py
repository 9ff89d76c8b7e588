"""English through LanguageTool's protocol and the JSON interface."""

import language_tool_python
import pytest

TEXT = "😀 他很建康。We recieved it. They lives in a town near the the sea."


@pytest.mark.parametrize(
    ("form", "code", "detected"),
    [
        ({"language": "en-GB"}, "en-GB", "en-US"),
        ({"language": "en"}, "en", "en-US"),
        ({"language": "en_IE"}, "en-US", "en-US"),
        ({"language": "auto", "preferredVariants": "de-DE,en-GB"}, "en-GB", "en-GB"),
        ({"language": "zh-CN"}, "zh-CN", "en-US"),
    ],
)
def test_every_code_checks_both_languages(client, form, code, detected):
    answer = client.post("/v2/check", data=form | {"text": TEXT}).json()
    assert answer["language"]["code"] == code
    assert answer["language"]["detectedLanguage"]["code"] == detected
    names = [match["rule"]["category"]["name"] for match in answer["matches"]]
    assert names == ["错别字", "Possible Typo", "Grammar", "Grammar"]
    assert answer["matches"][1]["sentence"] == "We recieved it."


def test_a_real_client(client):
    with language_tool_python.LanguageTool("en-US", remote_server=str(client.base_url)) as tool:
        assert tool.correct("My brother live here.") == "My brother lives here."


def test_a_missing_word_is_marked_on_a_whole_word(client):
    form = {"language": "en-US", "text": "I would like see you."}
    (match,) = client.post("/v2/check", data=form).json()["matches"]
    assert (match["offset"], match["length"]) == (8, 4)
    assert match["replacements"] == [{"value": "like to"}]


def test_only_a_misspelling_offers_a_word_for_the_dictionary(client):
    edits = client.post("/api/check", json={"text": TEXT, "language": "en"}).json()["edits"]
    assert [edit["word"] for edit in edits] == ["recieved", None, None]
