from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kanwu import Checker, KanwuError
from kanwu.checker.dictionary import Dictionary
from kanwu.checker.settings import make_settings
from kanwu.text.edit import apply_edits

GLOSSARY = ["张小明", "李明", "程功", "微服务", "云图科技", "阿托伐他汀", "衣见钟情", "长孙瑜"]


def fixed(text, **options):
    return apply_edits(text, Dictionary(make_settings(**options)).edits(text))


@pytest.mark.parametrize(
    ("replace", "text", "result"),
    [
        ({"登陆": "登录"}, "😀请登陆\ud800再登陆", "😀请登录\ud800再登录"),
        ({"登陆": "登录"}, "报纸刊登陆续开始", "报纸刊登陆续开始"),
        ({"帐": "账", "帐号名": "用户名"}, "帐号名和帐单", "用户名和账单"),
        ({"北大": "北大医院"}, "北大医院就是北大", "北大医院就是北大医院"),
        (
            {"js": "JS"},
            "用js读json，见 https://a.cn/js 和`js`",
            "用JS读json，见 https://a.cn/js 和`js`",
        ),
        ([{"pattern": r"(\d+)个G", "to": r"\1 GB"}], "还剩16个G", "还剩16 GB"),
        ([{"pattern": r"(?<=用)(?=[A-Z])", "to": " "}], "使用Git", "使用 Git"),
        ([{"pattern": r"甲\s乙", "to": "丙"}], "甲\n乙，甲 乙", "甲\n乙，丙"),
    ],
)
def test_replacements(replace, text, result):
    assert fixed(text, replace=replace) == result


def test_an_allowed_word_is_not_replaced():
    assert fixed("登陆艇登陆", replace={"登陆": "登录"}, allow="登陆艇") == "登陆艇登录"
    assert fixed("云图公司", replace={"云图公司": "云图科技"}, allow="云图") == "云图科技"


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("张晓明说他来了", "张小明说他来了"),
        ("我和张晓铭去北京", "我和张小明去北京"),
        ("李明和李鸣", "李明和李明"),
        ("云途科技公司", "云图科技公司"),
        ("服用阿托发他汀后", "服用阿托伐他汀后"),
        ("常孙瑜\ud800来了", "长孙瑜\ud800来了"),
        ("張曉明來了", "張小明來了"),
    ],
)
def test_the_glossary_mends_near_homophones(text, result):
    assert fixed(text, glossary=GLOSSARY) == result


@pytest.mark.parametrize(
    "text",
    [
        "他成功了",
        "两人一见钟情",
        "黎明时分",
        "因为服务很好",
        "为服务群众",
        "张晓明天来",
        "張小明來了",
    ],
)
def test_the_glossary_leaves_ordinary_words(text):
    assert fixed(text, glossary=GLOSSARY) == text


def test_a_listed_homophone_is_another_name():
    assert fixed("张晓明来了", glossary=["张小明", "张晓明"]) == "张晓明来了"
    assert fixed("张晓明来了", glossary="张小明", allow="张晓明") == "张晓明来了"


def test_rules_are_switched_off_by_id():
    options = {"glossary": "张小明", "replace": {"登陆": "登录"}}
    assert fixed("张晓明登陆", **options, disable="custom.replace") == "张小明登陆"
    assert fixed("张晓明登陆", **options, disable="consistency.glossary") == "张晓明登录"
    with pytest.raises(KanwuError, match=r"'spelling\.snd'"):
        Checker(disable=["spelling.snd"])


def test_protects_words_terms_and_results_even_across_a_line_break():
    settings = make_settings(allow="衣见钟情", glossary="云图", replace={"登陆": "登录"})
    text = "好\n的衣见\r\n  钟情\n云图登录"
    words = [text[start:end] for start, end in Dictionary(settings).protected(text)]
    assert words == ["衣见\r\n  钟情", "云图", "登录"]


def test_the_user_has_the_last_word_over_the_model_and_punctuation():
    text = "他己经说了你好,世界。"
    assert Checker().fix(text) == "他已经说了你好，世界。"
    assert Checker(allow=["己经", "你好,世界"]).fix(text) == text
    assert Checker(replace={"己经": "早就"}).fix(text) == "他早就说了你好，世界。"


WORDS = st.text("张晓小明张登陆a𠮷", min_size=1, max_size=3)


@given(
    st.text(st.sampled_from("张晓小明登陆a𠮷\n \ud800")),
    st.dictionaries(WORDS, WORDS, max_size=4),
    st.lists(WORDS, max_size=3),
)
def test_edits_are_ordered_and_match_the_text(text, replace, glossary):
    edits = Dictionary(make_settings(replace=replace, glossary=glossary)).edits(text)
    assert all(text[edit.start : edit.end] == edit.original != edit.replacement for edit in edits)
    assert all(a.end <= b.start for a, b in pairwise(edits))
