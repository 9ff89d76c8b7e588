from itertools import pairwise

from hypothesis import example, given
from hypothesis import strategies as st

from kanwu.correctors.changes import changes_between, compose
from kanwu.correctors.corrector import Change, apply_changes

texts = st.text("我们在家里看书了，", max_size=14)


def changes(source, target, stage=""):
    return [Change(*each, 0.9, stage) for each in changes_between(source, target)]


@given(texts, texts)
def test_the_changes_between_two_texts_make_one_of_the_other(source, target):
    found = changes(source, target)
    assert apply_changes(source, found) == target
    assert all(a.end < b.start for a, b in pairwise(found))


def test_a_word_that_moves_is_one_change():
    assert changes_between("我看书在家里。", "我在家里看书。") == [(1, 6, "在家里看书")]


@given(texts, texts, texts)
@example("书书", "了书", "书了了")
def test_composed_changes_give_the_last_text(first, second, third):
    composed = compose(first, changes(first, second), changes(second, third))
    assert apply_changes(first, composed) == third
    assert all(a.end <= b.start and a.start < b.start for a, b in pairwise(composed))
    assert all(first[c.start : c.end] != c.replacement for c in composed)


def test_each_composed_change_keeps_its_stage_and_the_weaker_confidence():
    made = [Change(0, 1, "我们", 0.9, "spelling"), Change(4, 5, "书", 0.6, "spelling")]
    further = [Change(3, 3, "家", 0.8, "grammar"), Change(6, 6, "了", 0.7, "grammar")]
    assert compose("我在里看输", made, further) == [
        Change(1, 1, "们", 0.9, "spelling"),
        Change(2, 2, "家", 0.8, "grammar"),
        Change(4, 5, "书了", 0.6, "grammar"),
    ]


def test_a_change_that_is_undone_is_gone():
    assert compose("看书", [Change(2, 2, "了", 1)], [Change(2, 3, "", 1)]) == []
