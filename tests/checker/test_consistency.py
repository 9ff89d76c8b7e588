from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opencc import OpenCC

from kanwu import Checker, Edit
from kanwu.checker.consistency import find
from kanwu.checker.guards import guarded

MANAGER = "张晓明是经理。张晓明每天很早到公司。同事们都很喜欢张晓明。"
FOUND = [
    (MANAGER + "昨天张小明去北京出差了。", "张小明", "张晓明"),
    ("昨天张小明去北京出差了。" + MANAGER, "张小明", "张晓明"),
    ("林薇走进教室。林薇放下书包。老师看了林薇一眼。林微低下了头。", "林微", "林薇"),
    (
        "星云平台已上线。星云平台很稳定。不少企业使用星云平台。兴云平台的用户很多。",
        "兴云平台",
        "星云平台",
    ),
    ("我的妈妈是一名医生。他每天都很忙。", "他", "她"),
    ("张先生今年五十岁。他在银行工作。她每天坐地铁上班。", "她", "他"),
    ("王芳是一名教师。她在小学教语文。她很喜欢这份工作。他每天七点到校。", "他", "她"),
]


def changes(text, level="balanced"):
    return [(edit.original, edit.replacement) for edit in find(text, level)]


@pytest.mark.parametrize(("text", "old", "new"), FOUND)
def test_findings_in_both_scripts(text, old, new):
    assert changes(text) == [(old, new)]
    assert changes(text, "cautious") == []
    traditional = OpenCC("s2tw").convert
    (edit,) = find(traditional(text), "balanced")
    assert (edit.original, edit.replacement) == (traditional(old), traditional(new))
    assert "疑為" in edit.message


@pytest.mark.parametrize(
    "text",
    [
        MANAGER + "张晓明和张小明不是亲戚。",
        MANAGER + "他的弟弟张小明还在上学。",
        MANAGER + "张小明去了北京。张小明下周回来。",
        MANAGER + "名单上误写成了张小明。",
        MANAGER + "张晓敏去了北京。",
        MANAGER + "今天天气很好。" * 2500 + "昨天张小明去北京出差了。",
        "公民有权利。权利受保护。我们珍惜权利。政府的权力有限。",
        "编译器很快。编译器会报错。请升级编译器。展开是在编译期完成的。",
        "张伟回到家。我的妈妈正在做饭。他放下书包。",
        "妈妈正在做饭。他放下书包。",
        "我妈妈去看医生。他说没有大碍。",
        "我姐姐很能干。其他人都比不上。他们很佩服。",
        "汉娜是后街男孩的粉丝。她收藏了很多海报。",
        "我姐姐说：“他还没来。”",
    ],
    ids=lambda text: text[-12:],
)
def test_left_alone(text):
    assert changes(text) == []


def test_thorough_needs_one_sighting_fewer():
    text = "张晓明是经理。同事们都很喜欢张晓明。昨天张小明去北京出差了。"
    assert (changes(text), changes(text, "thorough")) == ([], [("张小明", "张晓明")])


@pytest.mark.parametrize("padding", range(9960, 9975, 2))
def test_a_finding_is_made_once_wherever_it_falls(padding):
    text = "😀" * padding + FOUND[0][0]
    assert [edit.start for edit in find(text, "balanced")] == [text.index("张小明")]


def test_the_checker_reports_it_and_the_user_has_the_last_word():
    text = FOUND[0][0]
    assert [(e.kind, e.rule) for e in Checker().check(text)] == [
        ("consistency", "consistency.name")
    ]
    assert Checker(allow=["张小明"]).check(text) == []
    assert Checker(disable=["consistency.name"]).check(text) == []


PIECES = [
    "张晓明",
    "张小明",
    "星云平台",
    "兴云平台",
    "我妈妈",
    "他",
    "她",
    "說",
    "。",
    "\n",
    "\ud800",
    "a",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_edits_are_in_order_at_true_offsets(text):
    edits = find(text, "thorough")
    assert all(text[e.start : e.end] == e.original != e.replacement for e in edits)
    assert all(a.end <= b.start for a, b in pairwise(edits))


@pytest.mark.parametrize(("rule", "spared"), [("spelling.sound", True), ("grammar.word", False)])
def test_a_word_that_the_document_repeats_is_no_typo(rule, spared):
    text = "这款数智平台很好。他们谈到数智转型。公司的数智团队有十人。我不懂数智。"
    edit = Edit(3, 4, "智", "字", "spelling", 0.8, rule, "")
    assert (guarded(text, [edit])[0].confidence < 0.3) == spared


def test_a_lone_pronoun_in_a_run_of_the_other_is_found_only_at_thorough():
    text = "她起得很早。她先去跑步。吃过早饭，{}就出门了。她总是很准时。"
    assert changes(text.format("他"), "thorough") == [("他", "她")]
    assert changes(text.format("他")) == changes(text.format("经理打来电话，他"), "thorough") == []
