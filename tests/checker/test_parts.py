import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kanwu import Edit
from kanwu.checker.batches import map_batches
from kanwu.checker.guards import guarded
from kanwu.correctors.changes import traced_back
from kanwu.correctors.corrector import Change, apply_changes
from kanwu.correctors.judge import PlainJudge
from kanwu.correctors.ngrams import Ngrams
from kanwu.correctors.suspects import Candidate, Reread
from kanwu.train.judge.ngrams import write_ngrams


@given(st.integers(0, 900), st.integers(1, 4))
def test_batches_keep_their_order(size, threads):
    results = map_batches(lambda batch: [-job for job in batch], range(size), threads)
    assert list(results) == [(job, -job) for job in range(size)]


@st.composite
def changes(draw, length):
    found, at = [], draw(st.integers(0, 6))
    while at + 2 <= length:
        size = draw(st.integers(0, 2))
        found.append(Change(at, at + size, draw(st.text("xyz", min_size=not size, max_size=2)), 1))
        at += size + draw(st.integers(1, 9))
    return found


@given(st.data())
def test_a_second_round_maps_back_to_the_original(data):
    text = "abcdefghijklmnopqrst"
    made = data.draw(changes(len(text)))
    fixed = apply_changes(text, made)
    for change in data.draw(changes(len(fixed))):
        if traced := list(traced_back([change], made)):
            assert apply_changes(text, made + traced) == apply_changes(fixed, [change])


def test_a_second_round_keeps_only_what_is_clear_of_the_first():
    further = [Change(3, 4, "x", 1), Change(7, 8, "y", 1)]
    assert list(traced_back(further, [Change(2, 2, "ab", 1)])) == [Change(5, 6, "y", 1)]


def test_an_edit_that_would_be_undone_is_dropped():
    better, worse = (
        Candidate("坚持", 0, 0, "坚", 0.7, [], reread=Reread(p, p)) for p in (0.1, 0.9)
    )
    assert PlainJudge().confidences("reread", [better, worse]) == [0.7, 0]


def test_ngram_tables_count_and_add(tmp_path):
    path = tmp_path / "counts.npy"
    write_ngrams([f"天气很好{chr(0x4E00 + i)}" for i in range(20)], path, least=(1, 1, 1, 1))
    counts = Ngrams([path]).counts("天气很好吗")
    assert counts[3, 3] == pytest.approx(20, rel=0.3)
    assert not counts[:, 4].any()
    assert np.array_equal(Ngrams([path, path]).counts("天气很好吗"), 2 * counts)


def confidence(text, original, replacement="", rule="spelling.sound"):
    at = text.index(original)
    edit = Edit(at, at + len(original), original, replacement, "spelling", 0.8, rule, "")
    return guarded(text, [edit])[0].confidence


def test_guards():
    assert confidence("今天的气侯很好。", "侯", "候") == 0.8
    assert confidence("今天的气侯很好。" + "这句话没有错。" * 400, "侯", "候") < 0.6
    assert confidence("记者王晓峰报道。", "晓", "小") < 0.1
    assert confidence("三、苹果苹果是常见的水果。", "苹果", rule="extra.repeat") < 0.2
    assert confidence("我们我们都爱吃苹果。", "我们", rule="extra.repeat") == 0.8
