"""What users rely on, through the public interface and the embedded model."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kanwu
from kanwu import Checker
from kanwu.text.chars import HAN_CHAR
from kanwu.text.edit import apply_edits

WRONG, RIGHT = "我们要认真总结经验，不断提高服务质亮。", "我们要认真总结经验，不断提高服务质量。"
MODEL_KINDS = {"spelling", "missing", "extra", "order"}
ERRORS = [
    (WRONG, RIGHT, "spelling.sound"),
    ("这个问题我们己经解决了。", "这个问题我们已经解决了。", "spelling.shape"),
    ("孩子们玩的非常开心。", "孩子们玩得非常开心。", "spelling.de"),
    ("警方正在调查事故发生的原。", "警方正在调查事故发生的原因。", "missing.character"),
    ("这是我们共同的的责任。", "这是我们共同的责任。", "extra.repeat"),
    ("他终于实现了自己的想梦。", "他终于实现了自己的梦想。", "order.swap"),
]


def checked(text, **options):
    return apply_edits(text, Checker(**options).check(text))


@pytest.mark.parametrize(("wrong", "right", "rule"), ERRORS)
def test_each_kind_of_error_is_one_edit_with_a_reason(wrong, right, rule):
    (edit,) = kanwu.check(wrong)
    assert (edit.kind, edit.rule) == (rule.partition(".")[0], rule)
    assert apply_edits(wrong, [edit]) == right
    assert edit.original in edit.message
    assert edit.replacement in edit.message
    assert kanwu.check(right) == []


@pytest.mark.parametrize(
    ("wrong", "right"),
    [("他们们明天去北京。", "他们明天去北京。"), ("这个问题问题很难解决。", "这个问题很难解决。")],
)
def test_a_repeat_goes_whole_and_once(wrong, right):
    assert checked(wrong) == right


def test_several_errors_in_a_sentence():
    assert (
        kanwu.fix("请大家仔细阅渎说明书，严格尊守操作规程。")
        == "请大家仔细阅读说明书，严格遵守操作规程。"
    )


@pytest.mark.parametrize(
    "frame",
    [
        "🎉𠀀 “  {}” ",
        "\ufeff标题\r\n\r\n\t{}\r\n",
        "Version 2.0 ＸＹ１２：{} See https://example.com/质亮?x=质亮 now.",
        "`服务质亮`\n\n{}",
        "\ud83d\0{}",
        "大家好，" * 300 + "{}",
    ],
    ids=["emoji", "line ends", "latin", "code", "surrogate", "long"],
)
def test_only_the_error_changes(frame):
    assert checked(frame.format(WRONG), only=MODEL_KINDS) == frame.format(RIGHT)


@pytest.mark.parametrize("shift", range(96, 126, 3))
def test_every_place_in_a_long_run_without_punctuation_is_read(shift):
    filler = "各地区各部门要高度重视加强组织领导明确责任分工确保各项任务落到实处" * 8
    head = filler[len(filler) - shift :]
    edits = kanwu.check(f"{head}不断提高服务质亮和水平{filler}")
    assert [(e.start, e.replacement) for e in edits if e.original == "亮"] == [(shift + 7, "量")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("at", range(9, 18))
def test_a_wrapped_sentence_is_read_whole(at, newline):
    wrong, right = (text[:at] + newline + text[at:] for text in (WRONG, RIGHT))
    assert checked(wrong) == right
    assert kanwu.check(right) == []


def test_a_swap_across_a_line_break_leaves_the_break():
    text = "他终于实现了自己的想\n梦。"
    assert [(e.original, e.replacement) for e in kanwu.check(text)] == [("想", "梦"), ("梦", "想")]


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \r\n\u3000",
        "This is not Chinese.",
        "明日は雨が降るので、会議を中止します。",
        "我哋聽日去邊度食飯呀？",
        "三人行，必有我师焉；择其善者而从之。",
        "村民覃彧珩告诉记者，邛崃的茶叶今年卖得很好。",
        "我的同桌叫郝运，他的哥哥叫郝帅。",
        "该药可抑制环氧合酶，减少前列腺素的合成。",
        "大家开开心心地过年，家家户户热热闹闹。",
        "他坐在房間裡看著窗外，頭髮已經乾了。",
    ],
)
def test_right_text_is_left_alone(text):
    assert kanwu.check(text) == []


def test_traditional_text_is_answered_in_traditional():
    (edit,) = kanwu.check("我們要認真總結經厭，不斷提高服務品質。")
    assert (edit.original, edit.replacement) == ("厭", "驗")
    assert "應為" in edit.message


@pytest.mark.parametrize("text", [WRONG, WRONG.replace("质", "质\n")])
def test_an_allowed_word_is_never_touched(text):
    assert Checker(level="thorough", allow=["服务质亮"]).check(text) == []
    assert len(Checker(allow=["总结经验"]).check(text)) == 1


def test_only():
    text = "".join(wrong for wrong, _, _ in ERRORS)
    assert [edit.kind for edit in Checker(only={"order", "extra"}).check(text)] == [
        "extra",
        "order",
    ]


def test_a_term_that_the_document_repeats_needs_stronger_evidence():
    sentence = "我们要努力提高产品的知名渡。"
    uses = [
        "调查%s时",
        "把%s写进",
        "所谓%s就是",
        "统计%s需要",
        "因为%s下降",
        "关于%s问题",
        "看看%s如何",
    ]
    document = "\n\n".join([sentence, *(use % "知名渡" for use in uses)])
    assert kanwu.fix(sentence) != sentence
    assert kanwu.fix(document) == document


def test_a_pasted_typo_is_not_a_term():
    assert kanwu.fix(WRONG * 200) == RIGHT * 200


def test_levels_differ_in_confidence():
    text = (
        "".join(wrong for wrong, _, _ in ERRORS)
        + "他对这件事的反映很大。我想作一个好人。那件事有他负责。"
    )
    cautious, balanced, thorough = (
        Checker(level=level).check(text) for level in ("cautious", "balanced", "thorough")
    )
    assert 0 < len(cautious) < len(thorough)
    assert set(cautious) <= set(balanced)
    assert kanwu.check(text) == balanced
    assert kanwu.fix(text) == apply_edits(text, cautious)


def test_a_learner_is_expected_to_err_more():
    """On the whole: the networks also read a learner's sentence a little differently."""
    texts = ["他对这件事的反映很大。", "他们做在一起聊天。", "这是我的权力。", "他高兴的跳了。"]
    checkers = (
        Checker(writer=w, level="thorough", only={"spelling"}) for w in ("native", "learner")
    )
    native, learner = (
        sum(edit.confidence for edits in checker.check_many(texts) for edit in edits)
        for checker in checkers
    )
    assert learner > native > 0


def test_results_do_not_depend_on_batch_or_threads():
    texts = [f"{'第二，' * (i % 7)}{wrong}" for i, (wrong, _, _) in enumerate(ERRORS * 7)]
    alone = [Checker(level="thorough", threads=1).check(text) for text in texts]
    assert all(alone)
    for threads in (1, 3):
        checker = Checker(level="thorough", threads=threads)
        assert list(checker.check_many(texts)) == alone
        assert list(checker.check_many(texts[::-1])) == alone[::-1]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pickle.loads(pickle.dumps(checker)).check, texts)) == alone


def test_check_many_is_lazy_and_reports_progress():
    endless = (WRONG if i == 1 else "" for i in count())
    assert [len(edits) for edits in islice(Checker().check_many(endless), 3)] == [0, 1, 0]
    steps = []
    list(Checker().check_many([WRONG * 3, "", "abc"], progress=steps.append))
    assert sum(steps) == 3 * len(WRONG) + 3


def test_wrong_types_are_named():
    with pytest.raises(TypeError, match="bytes"):
        kanwu.check(WRONG.encode())
    with pytest.raises(TypeError, match="call check"):
        Checker().check_many(WRONG)


def test_running_needs_no_torch_and_importing_loads_no_model():
    script = (
        "import sys, kanwu; assert 'numpy' not in sys.modules; "
        f"assert kanwu.check({WRONG!a}); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


PIECES = st.sampled_from(
    [*(wrong for wrong, _, _ in ERRORS), "服务质", "亮", "經念", "\n", " ", "\r\n"]
)
ANY_TEXT = st.lists(PIECES | st.text(st.characters(exclude_categories=()), max_size=6), max_size=8)


@settings(max_examples=150)
@given(ANY_TEXT.map("".join))
def test_offsets_hold_for_any_unicode(text):
    edits = Checker(level="thorough").check(text)
    for edit in edits:
        assert text[edit.start : edit.end] == edit.original != edit.replacement
        assert 0 <= edit.start <= edit.end <= len(text)
        assert 0 < edit.confidence <= 1
    assert all(a.end <= b.start and a.start < b.start for a, b in pairwise(edits))
    fixed = apply_edits(text, [edit for edit in edits if edit.kind in MODEL_KINDS])
    assert HAN_CHAR.sub("", fixed) == HAN_CHAR.sub("", text)
