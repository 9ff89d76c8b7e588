from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kanwu import KanwuError, rank
from kanwu.checker.ranking import MAX_CHARACTERS
from kanwu.text.edit import apply_edits

WRONG, RIGHT = "我们明天去公圆散步，然后一起吃晚饭。", "我们明天去公园散步，然后一起吃晚饭。"
WORSE = [
    "我们明天去公司散步，然后一起吃晚饭。",
    "我们明天不去公园散步，然后一起吃晚饭。",
    "我们明天去公园散步。",
    "今年的粮食产量创下了新高。",
    "",
]


def test_the_right_correction_wins_and_its_edit_is_likely():
    best, *rest = found = rank(WRONG, [*WORSE, RIGHT])
    assert best.text == RIGHT
    assert [(e.start, e.original, e.replacement, e.kind) for e in best.edits] == [
        (6, "圆", "园", "spelling")
    ]
    others = {e.confidence for each in rest for e in each.edits if e.replacement != "园"}
    assert best.edits[0].confidence > 0.5 > max(others)
    assert {each.text for each in rest} == {WRONG, *WORSE}
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    assert all(apply_edits(WRONG, each.edits) == each.text for each in found)


@pytest.mark.parametrize("candidate", [*WORSE, WRONG, "我们明天到公园散步，接着一同吃晚餐。"])
def test_a_right_source_is_kept(candidate):
    assert rank(RIGHT, [candidate])[0].text == RIGHT


@settings(max_examples=10)
@given(st.permutations([*WORSE, RIGHT, RIGHT, WRONG]))
def test_order_repeats_and_a_listed_source_have_no_effect(candidates):
    assert rank(WRONG, iter(candidates)) == rank(WRONG, [RIGHT, *WORSE])


def test_counts_are_agreement():
    def score(count):
        found = rank(WRONG, Counter({WORSE[0]: count, RIGHT: 1}))
        return next(each.score for each in found if each.text == WORSE[0])

    assert score(5) > score(1)


def test_with_no_candidates_the_source_is_judged():
    (wrong,), (right,) = rank(WRONG, []), rank(RIGHT, [])
    assert wrong.score < 0.5 < right.score


def test_traditional_text_keeps_its_characters():
    source, right = "我們明天去公圓散步。", "我們明天去公園散步。"
    best = rank(source, ["我们明天去公圆散步。", right])[0]
    assert (best.text, [edit.replacement for edit in best.edits]) == (right, ["園"])


def test_a_changed_number_is_doubted():
    assert rank("会议定于5月12日举行。", ["会议定于5月21日举行。"])[0].edits == ()


def test_a_long_pair_is_read_to_its_end():
    lead = "今天的天气很好，大家都很高兴。" * 20
    found = rank(lead + WRONG, [lead + WORSE[0], lead + RIGHT, lead[:100], lead * 2])
    assert found[0].text == lead + RIGHT


@settings(max_examples=40)
@given(*[st.text("我的书a1，。 \n\0😀\ud800\u200b", max_size=6)] * 2)
def test_any_text_gets_scores_from_0_to_1(source, candidate):
    found = rank(source, [candidate])
    assert {each.text for each in found} == {source, candidate}
    assert all(0 <= each.score <= 1 for each in found)
    assert all(source[e.start : e.end] == e.original for each in found for e in each.edits)


def test_english():
    wrong, right = "My brother live in a small town.", "My brother lives in a small town."
    others = ["My brother living in a small town.", "My sister lives in a big town.", ""]
    best, *_ = found = rank(wrong, [*others, right])
    assert (best.text, [edit.rule for edit in best.edits]) == (right, ["grammar.word-form"])
    assert all(apply_edits(wrong, each.edits) == each.text for each in found)
    assert rank(right, [wrong, *others])[0].text == right


def test_bad_arguments_are_refused():
    with pytest.raises(TypeError, match="list"):
        rank(WRONG, RIGHT)
    with pytest.raises(TypeError, match="NoneType"):
        rank(WRONG, [None])
    with pytest.raises(KanwuError, match="count"):
        rank(WRONG, {RIGHT: 0.5})
    with pytest.raises(KanwuError, match="characters"):
        rank(WRONG, ["好" * (MAX_CHARACTERS + 1)])
