import pytest

from kanwu.text import script
from kanwu.text.likeness import readings, shape_likeness, sound_likeness
from kanwu.text.names import name_at


def test_sound_likeness_falls_with_distance():
    assert [sound_likeness(*pair) for pair in ("在再", "知资", "在来", "在猫")] == [1, 0.8, 0.6, 0]
    assert set(readings("地")) == {"de", "di"}
    assert readings("a") == ()


@pytest.mark.parametrize("pair", ["己已", "未末", "候侯", "戍戌", "辨辩"])
def test_look_alikes(pair):
    assert shape_likeness(*pair) >= 0.5 > shape_likeness(pair[0], "鹅")


def test_each_region_is_answered_in_its_own_forms():
    assert script.simplify("他看著裡面") == "他看着里面"
    assert script.traditionalise("看着", like="他聽著音樂") == "看著"
    assert script.traditionalise("看着", like="他聽着音樂") == "看着"


@pytest.mark.parametrize(
    ("sentence", "foreign"),
    [
        ("東京都知事選挙の結果が発表された。", True),
        ("佢哋今日唔得閒。", True),
        ("這部電影的日文片名是《君の名は》，在臺灣也很受觀眾歡迎。", False),
        ("这家店叫做鮮の味，我们经常去那里吃饭。", False),
    ],
)
def test_other_languages(sentence, foreign):
    assert script.is_foreign(sentence) == foreign


@pytest.mark.parametrize(
    ("text", "char", "named"),
    [
        ("记者王晓峰报道", "晓", True),
        ("村民李建国说", "建", True),
        ("作家马克·吐温", "吐", True),
        ("他很高心地说", "心", False),
        ("老师常长表扬他", "长", False),
    ],
)
def test_names(text, char, named):
    assert name_at(text, text.index(char), text.index(char) + 1) == named
