import pytest
from hypothesis import given
from hypothesis import strategies as st

from kanwu.scoring.comparison import compare
from kanwu.scoring.counts import Counts
from kanwu.scoring.documents import correct_pairs
from kanwu.scoring.edits import score_edits
from kanwu.scoring.merge import extract_changes
from kanwu.scoring.pairs import Pair
from kanwu.scoring.scores import score
from kanwu.text.edit import Edit

TEXT = st.text("我们的地天气，。", max_size=12)


def test_counts_by_sentence_and_by_character():
    scores = score(
        [
            ("他己经来了", ["他已经来了"], "他已经来了"),  # mended
            ("影想很大", ["影响很大"], "影像很大"),  # found, but not mended
            ("建义锻练", ["建议锻炼"], "建议锻练"),  # half mended
            ("安全生产工", ["安全生产工作"], "安全生产工"),  # missed
            ("天气很好", ["天气很好"], "天汽很好"),  # damaged
            ("我们走吧", ["我们走吧"], "我们走吧"),
        ]
    )
    assert scores.sentence_detection == Counts(2, 2, 2)
    assert scores.sentence_correction == Counts(1, 3, 3)
    assert scores.character_detection == Counts(3, 1, 2)
    assert scores.character_correction == Counts(2, 2, 3)
    assert (scores.accuracy, scores.false_positive_rate) == (2 / 6, 1 / 2)
    assert scores.midu == pytest.approx(0.8 * (0.8 * 6 / 9 + 0.2 * 4 / 9) + 0.2 / 4)


def test_any_target_is_right():
    targets = ["我很喜欢", "我喜欢"]
    assert score([("我喜欢很", targets, output) for output in targets]).accuracy == 1


def test_spelling_sets_are_compared_by_position():
    swap = [("普遍可认", ["普遍认可"], "普遍认认")]
    assert score(swap, by_position=True).character_correction == Counts(1, 0, 1)


@pytest.mark.parametrize(
    ("source", "target", "changes"),
    [
        ("收到了了来信", "收到了来信", [(2, 3, "")]),
        ("他不可能来", "他不会来", [(2, 4, "会")]),
        ("普遍可认", "普遍认可", [(2, 4, "认可")]),
        ("我旅游去很远的地方", "我去很远的地方旅游", [(1, 9, "去很远的地方旅游")]),
        (
            "火锅对于那些年轻的游客很辣",
            "游客对于那些年轻的火锅很辣",
            [(0, 11, "游客对于那些年轻的火锅")],
        ),
        ("好，我们走吧", "好我们走，吧", [(1, 2, ""), (5, 5, "，")]),
    ],
)
def test_edits_are_merged_as_cherrant_merges_them(source, target, changes):
    assert extract_changes(source, target) == changes


@given(TEXT, TEXT)
def test_edits_turn_the_source_into_the_target(source, target):
    for start, end, new in reversed(extract_changes(source, target)):
        source = source[:start] + new + source[end:]
    assert source == target


@given(TEXT, st.lists(TEXT, min_size=1, max_size=3))
def test_a_reference_scores_without_fault(source, targets):
    triples = [(source, targets, targets[-1])]
    assert score(triples).accuracy == 1
    assert score_edits(triples).fp == score_edits(triples).fn == 0


def test_the_reference_that_is_best_for_the_total_counts():
    a, b, c, d, e, f, g = ((at, at + 1, "字") for at in range(7))
    sentence = ([[a]], [[a, b, c, d, e, f, g], []])
    assert compare([sentence]) == Counts(1, 0, 6)
    assert compare([([[a] * 20], [[a] * 20]), sentence]) == Counts(20, 1, 0)


def test_traditional_characters_are_not_errors():
    assert score_edits([("這個影想很大", ["這個影響很大"], "這個影想很大")]) == Counts(0, 0, 1)


def test_documents_are_checked_whole():
    pairs = [
        Pair(text, (), doc) for text, doc in [("甲", 1), ("乙\n丙", 1), ("丁", None), ("戊", None)]
    ]
    seen = []

    def add_stops(texts):
        for text in texts:
            seen.append(text)
            yield [Edit(len(text), len(text), "", "。", "missing", 1, "", "")]

    assert correct_pairs(pairs, add_stops) == ["甲", "乙\n丙。", "丁。", "戊。"]
    assert seen == ["甲\n\n乙\n丙", "丁", "戊"]
