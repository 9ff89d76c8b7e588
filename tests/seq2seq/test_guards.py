"""Whatever a decoder writes, only modest changes to plain words get through."""

import math
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers

from kanwu.correctors.corrector import apply_changes
from kanwu.correctors.seq2seq.chinese import CHINESE
from kanwu.correctors.seq2seq.cursor import places
from kanwu.correctors.seq2seq.english import ENGLISH
from kanwu.correctors.seq2seq.guards import safe_changes
from kanwu.correctors.seq2seq.pieces import Characters, Subwords
from kanwu.correctors.seq2seq.search import Written
from kanwu.text.tokens import SPECIALS, Vocabulary

CHARACTERS = Characters(Vocabulary([*SPECIALS, *"我们的了在学校很喜欢看书，。"]))
WORDS = [
    "I",
    "like",
    "it",
    "very",
    "much",
    "the",
    "cat",
    "some",
    "times",
    "sometimes",
    "an",
    "fine",
]
END = 1


@pytest.fixture(scope="module")
def subwords(tmp_path_factory):
    """Made as T5's is: a lone mark for a space, and text normalised on the way in."""
    tokens = ["<unk>", "</s>", *(f"▁{word}" for word in WORDS), *"▁as.,12我们的了在学校"]
    tokenizer = Tokenizer(models.Unigram([(token, -1.0) for token in tokens], 0))
    tokenizer.add_special_tokens(tokens[:2])
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.NFKC(), normalizers.Replace("\n", " ")]
    )
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    path = tmp_path_factory.mktemp("tokens") / "tokenizer.json"
    tokenizer.save(str(path))
    return Subwords(path)


def changes(text, ids, codec, language, chance=0.5):
    """Copying is certain, and anything else has this chance."""
    pieces = codec.encode(text)
    output = tuple(
        Written(token, 0 if token == [*pieces.ids, END][at] else math.log(chance), at)
        for token, (at, _) in zip([*ids, END], places(pieces.ids, ids), strict=True)
    )
    return safe_changes(text, pieces, output, codec, language)


def guarded(text, output, codec, language):
    return apply_changes(text, changes(text, codec.encode(output).ids, codec, language))


@pytest.mark.parametrize(
    ("text", "output", "expected"),
    [
        ("I like cat.", "I like the cat.", None),
        ("I like the it", "I like it", None),
        ("I like it it", "I like it", None),
        ("the I like it", "I like it", None),
        ("cat like it", "the cat like it", None),
        ("I like a cat", "I like an cat", None),
        ("I like cat", "I like cats.", None),
        ("some times I like it", "sometimes, I like it", None),
        ("I like very much it.", "I like it very much.", None),
        ("I like\ncats a", "I like cats", "I like\ncats"),
        ("I like\ncat.", "I like it.", "I like\nit."),
        ("I like a ﬁne cat", "I like the fine cat", "I like the ﬁne cat"),
        ("I like a 猫 cat", "I like the 猫 cat", "I like the 猫 cat"),
        ("I like the 猫 cat", "I like the cat", "I like the 猫 cat"),
        ("I like the cat", "I like the 猫 cat", "I like the cat"),
        ("I like 1,2 cats", "I like 1.2 cats", "I like 1,2 cats"),
        ("I like 12 cats", "I like some cats", "I like 12 cats"),
        ("I like the cat", "I like the the cat", "I like the cat"),
        ("I like it , the cat", "I like it, the cat", "I like it , the cat"),
        ("I like it very much.", "the cat some times an fine", "I like it very much."),
    ],
)
def test_english(subwords, text, output, expected):
    assert guarded(text, output, subwords, ENGLISH) == (expected or output)


@pytest.mark.parametrize(
    ("text", "output", "expected"),
    [
        ("我们学校看书。", "我们在学校看书。", None),
        ("我们看书在学校，很喜欢看书。", "我们在学校看书，很喜欢看书。", None),
        ("我们喜欢A的了书。", "我们喜欢的书。", "我们喜欢A的书。"),
        ("我们喜欢看书。", "我们喜欢看0书。", "我们喜欢看书。"),
        ("我们喜欢看龘书。", "我们喜欢看书。", "我们喜欢看龘书。"),
        ("我们喜欢看书。", "我们喜欢喜欢看书。", "我们喜欢看书。"),
        (
            "我们在学校看书，很喜欢的了的了。",
            "我们在学校看书。",
            "我们在学校看书，很喜欢的了的了。",
        ),
    ],
)
def test_chinese(text, output, expected):
    assert guarded(text, output, CHARACTERS, CHINESE) == (expected or output)


def test_chinese_in_subwords_keeps_its_wide_punctuation(subwords):
    assert (
        guarded("我们，学校我们的", "我们，在学校，我们的", subwords, CHINESE)
        == "我们，在学校，我们的"
    )


def test_each_change_has_the_probability_of_its_own_steps():
    text, output = "我们学校很喜欢的看书了。", "我们在学校很喜欢看书的。"
    found = changes(text, CHARACTERS.encode(output).ids, CHARACTERS, CHINESE, 0.8)
    assert [c.confidence for c in found if c.start == 2] == pytest.approx([0.8])
    text, output = "我们的学校很喜欢看书。", "我们在学校很喜欢看书。"
    (found,) = changes(text, CHARACTERS.encode(output).ids, CHARACTERS, CHINESE, 0.8)
    assert found.confidence == pytest.approx(0.8 * 0.8)  # the new character, then the skip


def garbled(data, ids, size):
    ids = list(ids)
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(ids)))
        ids[at : at + data.draw(st.integers(0, 3))] = data.draw(
            st.lists(st.integers(2, size), max_size=3)
        )
    return ids


def assert_safe(text, found, protected):
    assert all(a.end <= b.start for a, b in pairwise(found))
    assert all(0 <= c.start <= c.end <= len(text) and 0 < c.confidence <= 1 for c in found)
    assert re.findall(protected, apply_changes(text, found)) == re.findall(protected, text)


@given(st.text("我们的了在学校，。A0龘\ufffd“", min_size=1), st.data())
def test_no_output_touches_what_is_protected_in_chinese(text, data):
    ids = garbled(data, CHARACTERS.encode(text).ids, 22)
    assert_safe(text, changes(text, ids, CHARACTERS, CHINESE), "[^我们的了在学校很喜欢看书，。]")


@given(
    st.lists(st.sampled_from([*WORDS, "12", "é", "\n", "\t", "🙂", "</s>", ".", "\ud800"])),
    st.data(),
)
def test_no_output_touches_what_is_protected_in_english(subwords, words, data):
    text = " ".join(words)
    ids = garbled(data, subwords.encode(text).ids, 30)
    assert_safe(text, changes(text, ids, subwords, ENGLISH), r"\d+|[^A-Za-z .,]")
