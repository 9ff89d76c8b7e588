import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kanwu import Checker
from kanwu.cli import run
from kanwu.correctors.corrector import Change
from kanwu.correctors.spec import Member
from kanwu.correctors.vote import VoteCorrector, Voter
from kanwu.errors import KanwuError
from kanwu.scoring.voting import Ballot
from kanwu.text.ballot import Thresholds


def voted(source, *outputs, **rule):
    return Ballot(source, outputs).result(Thresholds(systems=len(outputs), **rule))


def test_votes_are_counted_by_edit():
    outputs = "他已经来了了，很高心。", "他己经来了，很高兴。", "他已经来了，很高兴啊。"
    assert (
        voted("他己经来了了，很高心。", *outputs[:2], "他已经来了，很高兴。")
        == "他已经来了，很高兴。"
    )
    assert voted("他己经来了了，很高心。", *outputs) == "他已经来了，很高心。"


def test_english_is_voted_on_by_the_word():
    outputs = "He goes to the school .", "He goes to school .", "He went to school daily ."
    assert voted("He go to the school .", *outputs) == "He goes to school ."
    assert voted("is  good .", "It is good .", "It is good .", "is good .") == "It is  good ."


def test_chinese_keeps_its_own_spacing():
    outputs = ["我 用 Python 3 编 程 。"] * 2
    assert voted("我用 Python 3 编成。", *outputs) == "我用 Python 3 编程。"


def test_each_type_has_its_threshold():
    source, outputs = "他己经来，很好", ("他已经来了，很好", "他己经来，很好", "他己经来。很好")
    assert voted(source, *outputs, by_type={"spelling": 1}) == "他已经来，很好"
    assert voted(source, *outputs, by_type={"missing": 1}) == "他己经来了，很好"
    assert voted(source, *outputs, least=1, by_type={"missing": 2}) == "他已经来。很好"


def test_a_conflict_goes_to_more_votes_and_then_to_the_earlier_system():
    assert voted("他在看", "她在看", "它在看", "它在看", least=1) == "它在看"
    assert voted("他在看", "他在看书", "他在看报", least=1) == "他在看书"


SENTENCES = st.lists(st.sampled_from(["a", "b", "cat", ","]), max_size=8).map(" ".join) | st.text(
    "的了他书，", max_size=8
).map("我".__add__)


@given(SENTENCES, SENTENCES, SENTENCES)
def test_a_majority_that_agrees_gets_its_sentence(source, agreed, other):
    if (source[:1] == "我") == (agreed[:1] == "我"):
        assert voted(source, other, agreed, agreed) == agreed
    assert voted(source, other, source, source) == source


class Fixed:
    def __init__(self, *changes):
        self.changes = [Change(*change) for change in changes]

    def propose(self, readings, level, writer):
        return [self.changes for _ in readings]


def test_members_that_write_one_change_differently_agree():
    members = [
        Fixed((0, 1, "已", 0.9), (1, 2, "经", 0.9), (3, 4, "", 0.6)),
        Fixed((0, 2, "已经", 0.7), (4, 5, "", 1.0)),
        Fixed((6, 7, "兴", 0.9)),
    ]
    vote = VoteCorrector([Voter(Member(), member) for member in members], None)
    both = [Change(0, 2, "已经", 0.8), Change(3, 4, "", 0.8)]
    assert vote.propose(["己径来了了高心"], "balanced", "native") == [both]


def model(folder, **vote):
    folder.mkdir()
    manifest = {"format": 1, "corrector": {"type": "vote", **vote}}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def test_a_vote_is_a_model_and_may_be_a_member(tmp_path):
    text, members = "他的身体很建康。", [{}, {"writer": "learner"}]
    assert Checker(model=model(tmp_path / "a", members=members)).fix(text) == "他的身体很健康。"
    rule = {"type": "thresholds", "systems": 2, "by_type": {"spelling": 3}}
    never = model(tmp_path / "b", members=members, rule=rule)
    assert Checker(model=never).fix(text) == text
    outer = model(tmp_path / "c", members=[{"model": "../a"}, {"model": "../b"}, {}])
    assert Checker(model=outer).fix(text) == "他的身体很健康。"


@pytest.mark.parametrize(
    ("vote", "cause"),
    [
        ({"members": [{"model": "."}, {}]}, "member of itself"),
        ({"members": [{"model": "../gone"}, {}]}, "no model at"),
        ({"members": [{}]}, "members"),
        ({"members": [{}, {}], "rule": {"type": "thresholds", "systems": 3}}, "for 3 members"),
    ],
)
def test_a_wrong_vote_is_refused(tmp_path, vote, cause):
    with pytest.raises(KanwuError, match=cause):
        Checker(model=model(tmp_path / "vote", **vote))


@pytest.fixture
def vote(tmp_path, monkeypatch, capsys):
    """One system alone mends the spelling, and the other two add the same needless word."""
    monkeypatch.chdir(tmp_path)
    lines = {"a": "他已经回家。", "b": "他己经回家了。", "c": "他己经回家了。"}
    lines |= {"plain": "他己经回家。", "dev": "他己经回家。\t他已经回家。"}
    for name, line in lines.items():
        Path(name).write_text(f"{line}\n" * 25, "utf-8")

    def vote(*arguments):
        code = run(["vote", *arguments])
        out, err = capsys.readouterr()
        return err if code else out

    return vote


def test_the_command_takes_thresholds(vote):
    assert vote("plain", "a", "b", "c") == "他己经回家了。\n" * 25
    assert (
        vote("dev", "a", "b", "c", "--least", "1", "--least", "missing=3") == "他已经回家。\n" * 25
    )


@pytest.mark.parametrize("method", ["thresholds", "logistic"])
def test_a_fitted_rule_beats_the_majority(vote, method):
    Path("rule.json").write_text(vote("dev", "a", "b", "c", "--fit", method))
    assert vote("plain", "a", "b", "c", "--rule", "rule.json") == "他已经回家。\n" * 25
    assert "for 3 systems, not 2" in vote("plain", "a", "b", "--rule", "rule.json")


def test_m2_references_can_be_fitted_to(vote):
    Path("dev.m2").write_text("S He gone .\nA 1 2|||V|||has left|||REQUIRED|||-NONE-|||0\n")
    Path("a").write_text("He has left .\n")
    Path("b").write_text("He gone .\n")
    assert json.loads(vote("dev.m2", "a", "b", "--fit", "thresholds"))["least"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("plain a", "at least two"),
        ("plain a b --fit logistic", "needs references"),
        ("dev b c --fit logistic", "nothing to fit"),
        ("plain a b --least 3", "no edit can get"),
        ("plain a b --least typo=1", "spelling"),
        ("plain a b --rule a", "not a rule"),
        ("plain a short", "1 lines for 25"),
    ],
)
def test_wrong_input_is_named(vote, arguments, cause):
    Path("short").write_text("他已经回家。\n", "utf-8")
    assert cause in vote(*arguments.split())
