from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kanwu.checker.versions import Tokenised, version_of
from kanwu.correctors.corrector import Change
from kanwu.correctors.ranking.corrector import RankingCorrector
from kanwu.correctors.ranking.estimate import SOURCE, Estimate, Patch
from kanwu.correctors.ranking.expectation import agreed, estimates
from kanwu.correctors.ranking.marks import by_enumeration
from kanwu.correctors.ranking.pieces import Piecewise
from kanwu.correctors.ranking.ranker import Ranker
from kanwu.correctors.ranking.spec import ClassifierSpec, RankerSpec, TreesSpec
from kanwu.correctors.spec import Member
from kanwu.correctors.vote import Voter
from kanwu.text.tokens import LONGEST

READING = "他买了苹果，香蕉，梨。"
A, B, MARK = (Patch(0, 1, "她"),), (Patch(1, 2, "卖"),), (Patch(10, 11, "！"),)
POLL = {SOURCE: 0, A: 1, B: 1, MARK: 1}


@dataclass
class Fixed:
    scores: dict

    def estimate(self, reading, poll):
        return {v: Estimate(s := self.scores.get(v, 0.0), [s] * len(v)) for v in poll}


class Liking:
    """Believes in any edit that writes 园, and that a text with 圆 is wrong."""

    def estimate(self, reading, poll):
        assert len(reading) <= LONGEST
        chances = {patch: float(patch.replacement == "园") for version in poll for patch in version}
        return estimates(poll, chances, float("圆" not in reading), 0)


def ranker(estimators, right=None, punctuation=None, **settings):
    named = {"right": ClassifierSpec(""), "punctuation": ClassifierSpec("")}
    spec = RankerSpec(estimators=(TreesSpec(""),), **named, **settings)
    return Ranker(spec, estimators, right, punctuation)


def pick(*arguments, **settings):
    return next(iter(ranker(*arguments, **settings).rank(READING, POLL)))


def test_a_mean_follows_the_scores_and_a_vote_the_picks():
    three = [Fixed({A: 0.9}), Fixed({B: 0.3, A: 0.2}), Fixed({B: 0.3, A: 0.2})]
    assert pick(three) == A
    assert pick(three, fusion="vote", votes=2) == B
    assert pick(three, fusion="vote", votes=3) == SOURCE


def test_the_classifiers_overrule_the_estimators_only_when_sure():
    one = [Fixed({A: 0.9})]
    assert pick(one, right=Fixed({SOURCE: 0.6})) == SOURCE
    assert pick(one, punctuation=Fixed({MARK: 0.6, B: 0.9})) == MARK
    assert pick(one, Fixed({SOURCE: 0.4}), Fixed({MARK: 0.4})) == A


@pytest.mark.parametrize(
    ("source", "candidates", "winner"),
    [
        ("有猫，狗。", ["有猫和狗。", "有猫、狗。"], 1),
        ("有猫，狗，鸟，鱼。", ["有猫、狗、鸟、鱼。", "有猫、狗、鸟和鱼。"], 1),
        ("有猫，狗，鸟。", ["有猫、狗，鸟。", "有猫、狗和鸟。"], None),
        ("有猫、狗，鸟。", ["有猫、狗、鸟。"], None),
    ],
)
def test_the_enumeration_rules(source, candidates, winner):
    versions = [version_of(Tokenised.of(source), Tokenised.of(each)) for each in candidates]
    assert by_enumeration(source, versions) == (winner and versions[winner])


def test_certain_edits_give_the_true_score():
    chances = {A[0]: 1.0, Patch(5, 6, "、"): 1.0, MARK[0]: 0.0}
    found = estimates({SOURCE: 0, A + MARK: 1}, chances, 0, 0)
    assert found[A + MARK] == (pytest.approx(0.5), [1, 0])


def test_agreement_raises_an_edit_and_systems_that_keep_the_source_lower_it():
    even = {A[0]: 0.5, MARK[0]: 0.5}
    assert agreed(even, {SOURCE: 0, A: 2, A + MARK: 1}, 1) == {A[0]: 0.75, MARK[0]: 0.5}
    assert agreed(even, {SOURCE: 3, A: 1}, 1) == {A[0]: 0.25}


@given(st.lists(st.sampled_from(["去公圆。", "去公园，", "天" * 70]), min_size=1, max_size=30))
def test_a_long_text_is_read_to_its_end(parts):
    reading = "".join(parts) + "公圆"
    whole = tuple(Patch(at, at + 1, "园") for at, char in enumerate(reading) if char == "圆")
    found = Piecewise(Liking()).estimate(reading, {SOURCE: 0, whole: 1, whole[:-1]: 1})
    assert found[whole] == (pytest.approx(1), [1] * len(whole))
    assert found[SOURCE].score == 0
    assert found[whole[:-1]].score < 1


class Always:
    def __init__(self, *changes):
        self.changes = list(changes)

    def propose(self, readings, level, writer):
        return [self.changes for _ in readings]


def test_as_a_corrector_and_as_a_filter():
    good, bad = Change(2, 3, "园", 0.6, "spelling"), Change(0, 1, "来", 0.9)
    voters = [Voter(Member(), each) for each in (Always(bad, good), Always(good), Always())]
    corrector = RankingCorrector(ranker([Liking()]), lambda: voters)
    proposed = corrector.propose(["去公圆。", "去公园。"], "balanced", "native")
    assert proposed == [[good._replace(confidence=1.0)], []]
    kept = corrector.review(["去公圆。", "好。"], [[bad, good], []], "balanced", "native")
    assert kept == [[good], []]
