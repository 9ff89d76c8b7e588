"""Which parts of a text are English sentences, and which parts of those are words."""

import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kanwu.text.edit import OPAQUE
from kanwu.text.english_sentences import english_sentences, split_sentences
from kanwu.text.english_spacing import Flowed
from kanwu.text.english_words import find_words, split_words

PARAGRAPH = [
    "Dr. Ames paid $3.50 for it, e.g. at the U.S. border, and left.",
    "“Is that all?” she asked.",
    "The file is at example.com/a.txt and nobody in Paris has read it!",
    "It was J. R. Smith who came first.",
]
SCRAPS = st.lists(st.sampled_from([*"ab .,!?\n\r\t“”'`-中。", "the ", "Mr.", "http://a.b", OPAQUE]))


def found(text):
    return [" ".join(text[start:end].split()) for start, end in english_sentences(text)]


@pytest.mark.parametrize("width", [30, 45, 72, 1000])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "  \n    "])
def test_wrapping_changes_nothing(width, line_end):
    assert found(line_end.join(textwrap.wrap(" ".join(PARAGRAPH), width))) == PARAGRAPH


def test_headings_and_items_stand_alone():
    text = "# The plan\nWhat we need\nWe have to buy these things soon:\n- a tent\n2. the map\n"
    assert found(text) == [
        "The plan",
        "What we need",
        "We have to buy these things soon:",
        "a tent",
        "the map",
    ]


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("他很好。She is here. 我们走吧。", ["She is here."]),
        ("She is here.他很好。", ["She is here."]),
        ("你好\nHow are you today?\n再见", ["How are you today?"]),
        ("我们用 the best model 来训练。", []),
        ("他说：“Wait! She is here. Come in.”就走了。", []),
        ("This is the model 的名字。", []),
        ("安装\n\nQuick Start\n\n请先下载。", []),
        ("Nous avons mangé dans la cuisine. Installation rapide", []),
        ("Der Hund ist in dem Garten. The dog is out.", ["The dog is out."]),
        ("No me gusta la comida de mi hermano.", []),
        ("Simone de Beauvoir was in the café.", ["Simone de Beauvoir was in the café."]),
        ("for x in items: total = add(x);", []),
    ],
)
def test_routing(text, english):
    assert found(text) == english


def test_words():
    text = "Don’t run `ls -l`, my_file.py or os.path at 3.5 km, well-known as http://a.b/c"
    expected = "Don't run _ , _ or _ at 3.5 km , well-known as _"
    assert split_words(text) == expected.replace("_", OPAQUE).split()


@given(SCRAPS.map("".join))
def test_spans_are_in_order_and_trimmed(text):
    for spans in (list(split_sentences(text)), [word[1:] for word in find_words(text)]):
        assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)
        assert all(one[1] <= other[0] for one, other in pairwise(spans))


@given(SCRAPS.map("".join))
def test_flowed_text_maps_back(text):
    flowed = Flowed(text)
    for at, char in enumerate(flowed.text):
        original = text[flowed.origin(at) : flowed.origin(at + 1)]
        assert original == char or (char == " " and original.isspace())
    assert flowed.origin(len(flowed.text)) == len(text)
