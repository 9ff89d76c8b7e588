from hypothesis import given
from hypothesis import strategies as st

from kanwu.checker.versions import Tokenised, spliced, version_of
from kanwu.correctors.ranking.estimate import Patch, patched, undoing
from kanwu.scoring.pairs import squeeze

PIECES = [*"我们在学校看书了，。,", " ", "\n", "2024 ", "7 ", "web ", "😀 ", "𠮷"]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def edits(source, candidate):
    old, new = Tokenised.of(source), Tokenised.of(candidate)
    return list(spliced(old, new, version_of(old, new)))


def applied(source, splices):
    for start, end, new in reversed(splices):
        source = source[:start] + new + source[end:]
    return source


@given(texts, texts)
def test_patches_make_the_candidate_and_can_be_undone(source, candidate):
    old, new = Tokenised.of(source), Tokenised.of(candidate)
    version = version_of(old, new)
    assert patched(old.reading, version) == new.reading
    assert patched(new.reading, undoing(old.reading, version)) == old.reading


@given(texts, texts)
def test_edits_are_sorted_and_give_the_candidate_but_for_spacing(source, candidate):
    found = edits(source, candidate)
    bounds = [at for start, end, _ in found for at in (start, end)]
    assert bounds == sorted(bounds)
    assert squeeze(applied(source, found)) == squeeze(candidate)


def test_neither_script_nor_spacing_is_an_edit():
    assert edits("我們用Python寫程式。", "我们 用 Python 写程式。\n") == []


def test_a_changed_number_is_an_edit_that_leaves_the_reading_alone():
    old, new = Tokenised.of("共有 25 人。"), Tokenised.of("共有 52 人。")
    assert version_of(old, new) == (Patch(2, 3, "0"),)
    assert edits(old.text, new.text) == [(3, 5, "52")]


def test_a_long_pair_has_the_edits_of_its_sentences():
    right = [f"第{number}天我们去公园散步。" for number in range(300)]
    source = "".join(
        each.replace("园", "圆") if at % 100 == 7 else each for at, each in enumerate(right)
    )
    assert [(source[a:b], new) for a, b, new in edits(source, "".join(right))] == [("圆", "园")] * 3


def test_long_texts_with_nothing_in_common_differ_by_one_edit():
    assert edits("甲乙" * 3000, "丙丁" * 3000) == [(0, 6000, "丙丁" * 3000)]
