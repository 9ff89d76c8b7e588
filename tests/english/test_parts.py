"""The corrector's parts, without its network."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from kanwu.checker.allowed import Allowed
from kanwu.correctors.corrector import Change, apply_changes
from kanwu.correctors.english import rules
from kanwu.correctors.english.draft import Draft
from kanwu.correctors.english.lexicon import Lexicon, index_paradigms
from kanwu.correctors.english.near import NearWords
from kanwu.correctors.english.slips import slip_cost
from kanwu.correctors.english.tags import rewrite
from kanwu.correctors.english.writing import Written

LEXICON = Lexicon(
    dict.fromkeys(["the", "dog", "it", "is", "quick", "quickly", "someone"], 80),
    {"paris": "Paris"},
    index_paradigms(["life,lives", "learn,learns,learned/learnt,learned/learnt,learning"]),
    frozenset(),
)


@pytest.mark.parametrize(
    ("tag", "words", "result"),
    [
        ("plural", "life is", "lives"),
        ("base", "learnt it", "learn"),
        ("past", "learnt it", None),
        ("~>ly", "quick dog", "quickly"),
        ("~>ly", "dog is", None),
        ("join", "some one", "someone"),
        ("swap", "it is", "is it"),
        ("swap", "it .", None),
    ],
)
def test_tags(tag, words, result):
    assert rewrite(tag, *words.split(), LEXICON) == result


@pytest.mark.parametrize(
    ("text", "write", "result"),
    [
        ("Dog is here.", lambda s: s.insert(0, "the"), "The dog is here."),
        ("Paris is here.", lambda s: s.insert(0, "in"), "In Paris is here."),
        ("It is “big”.", lambda s: s.insert(2, "a"), "It is a “big”."),
        ("Yes it is.", lambda s: s.insert(1, ","), "Yes, it is."),
        ("The life is good.", lambda s: s.replace(0, 1, ""), "Life is good."),
        ("Go in to.", lambda s: s.replace(2, 1, ""), "Go in."),
        ("Stop, it is late.", lambda s: s.replace(1, 1, "."), "Stop. It is late."),
        ("“Its me”", lambda s: s.replace(1, 1, "it's"), "“It’s me”"),
        ("WE IS HERE NOW.", lambda s: s.replace(1, 1, "are"), "WE ARE HERE NOW."),
        ("It is here?", lambda s: s.replace(0, 2, s.swapped(0)), "Is it here?"),
    ],
)
def test_spaces_and_capitals(text, write, result):
    assert apply_changes(text, [Change(*write(Written(text, LEXICON)), 1)]) == result


@settings(max_examples=500)
@given(st.data())
def test_a_draft_knows_its_changes(data):
    original = data.draw(st.text("ab ", max_size=12))
    draft = Draft(original)
    for _ in range(4):
        start = data.draw(st.integers(0, len(draft.text)))
        end = data.draw(st.integers(start, len(draft.text)))
        rule = data.draw(st.sampled_from(["missing.word", "grammar.tense"]))
        draft.make([Change(start, end, data.draw(st.text("ac ", max_size=3)), 1, rule=rule)])
        assert apply_changes(original, draft.changes) == draft.text


def test_a_verb_and_its_helper_are_one_change():
    draft = Draft("I enjoy to tell it")
    draft.make([Change(8, 11, "", 0.9, rule="extra.preposition")])
    draft.make([Change(8, 12, "telling", 0.8, rule="grammar.verb-form")])
    assert draft.changes == [Change(8, 15, "telling", 0.8, rule="grammar.verb-form")]


@pytest.mark.parametrize(
    ("marked", "rule"),
    [
        ("they |is|are| here", "grammar.agreement"),
        ("it |is|was| here", "grammar.tense"),
        ("eat |a|an| egg", "grammar.a-an"),
        ("good |in|at| it", "grammar.preposition"),
        ("more |then|than| that", "spelling.confusable"),
        ("and |its|it's| here", "spelling.apostrophe"),
        ("in |paris|Paris| now", "spelling.case"),
        ("|Dog|The dog| barks", "missing.article"),
        ("in |the ||the box", "extra.doubled-word"),
        ("discuss |about ||it", "extra.preposition"),
        ("I |like also|also like| it", "order.words"),
        ("Yes||,| it is", rules.COMMA),
        ("Stop|, it|. It| is late", rules.STOP),
    ],
)
def test_rules(marked, rule):
    before, old, new, after = marked.split("|")
    assert rules.classify(before + old + after, len(before), len(before + old), new) == rule
    assert "{" not in rules.message(rule, old, new)


def test_usual_slips_cost_least():
    costs = [slip_cost(word, "letter") for word in ("letter", "leter", "lettre", "lemter")]
    assert costs == sorted(set(costs))


def test_allowed_english_is_whole_words_in_any_case():
    text = "Teh tehran 用teh的 pip\r\n  install"
    spans = Allowed(["teh", "pip install"]).spans(text)
    assert [text[start:end] for start, end in spans] == ["Teh", "teh", "pip\r\n  install"]


SHORT_WORDS = st.text("abcdg'é", min_size=1, max_size=6)


@given(st.sets(SHORT_WORDS, max_size=40), SHORT_WORDS, st.integers(1, 2))
def test_the_search_for_near_words_misses_none(words, word, reach):
    distances = {(other, OSA.distance(word, other)) for other in words}
    near = {(other, distance) for other, distance in distances if distance <= reach}
    assert set(NearWords(words).within(word, reach)) == near
