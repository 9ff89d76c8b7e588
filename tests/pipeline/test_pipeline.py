import json
from unittest.mock import patch

import onnxruntime
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kanwu import Checker, KanwuError
from kanwu.checker.sentence import Sentence
from kanwu.correctors.corrector import Change
from kanwu.correctors.loading import load_model
from kanwu.correctors.pipeline import Pipeline, Stage
from kanwu.correctors.spec import ByLevel, Staging
from kanwu.text.edit import apply_edits
from kanwu.text.sentences import passages

LEAST = ByLevel(cautious=0.9, balanced=0.5, thorough=0.2)


class Replacing:
    def __init__(self, old, new, confidence=0.8):
        self.old, self.new, self.confidence = old, new, confidence

    def propose(self, readings, level, writer):
        places = (reading.find(self.old) for reading in readings)
        return [
            [Change(at, at + len(self.old), self.new, self.confidence)] if at >= 0 else []
            for at in places
        ]


class KeepingTheFirst:
    def review(self, readings, proposed, level, writer):
        return [changes[:1] for changes in proposed]


def stage(name, corrector, **when):
    return Stage(Staging(name=name, **when), lambda: (corrector, LEAST))


def test_each_stage_reads_the_output_of_the_last():
    stages = [stage("a", Replacing("他们们", "他们")), stage("b", Replacing("他们去", "他们去了"))]
    assert Pipeline(stages).propose(["昨天他们们去学校"], "balanced", "native") == [
        [Change(4, 6, "去了", 0.8, "b")]
    ]


def test_a_doubtful_change_is_not_passed_on():
    stages = [stage("a", Replacing("甲", "乙", 0.3)), stage("b", Replacing("乙", "丙"))]
    assert Pipeline(stages).propose(["甲"], "balanced", "native") == [[]]
    assert Pipeline(stages).propose(["甲"], "thorough", "native")[0][0].replacement == "丙"


def test_a_reviewer_filters_the_stages_before_it():
    stages = [stage("a", Replacing("甲", "子")), stage("b", Replacing("丙", "寅"))]
    pipeline = Pipeline([*stages, stage("c", KeepingTheFirst())])
    assert pipeline.propose(["甲乙丙"], "balanced", "native") == [[Change(0, 1, "子", 0.8, "a")]]


def test_a_stage_is_opened_only_when_it_runs():
    def broken():
        raise KanwuError("opened")

    pipeline = Pipeline([Stage(Staging(name="grammar", native=()), broken)])
    assert pipeline.propose(["甲"], "thorough", "native") == [[]]
    with pytest.raises(KanwuError, match="opened"):
        pipeline.propose(["甲"], "thorough", "learner")


@pytest.mark.parametrize(
    ("names", "types", "cause"),
    [("aa", ["masked-lm"] * 2, "same name"), ("ab", ["templates", "masked-lm"], "last stage")],
)
def test_a_wrong_pipeline_is_refused(tmp_path, names, types, cause):
    parts = [{"type": each} | ({"network": "x"} if each == "masked-lm" else {}) for each in types]
    stages = [{"name": name, "corrector": part} for name, part in zip(names, parts, strict=True)]
    manifest = {"format": 1, "corrector": {"type": "pipeline", "stages": stages}}
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(KanwuError, match=cause):
        Checker(model=tmp_path)


def test_templates_read_the_corrected_sentence():
    text = "他大越有三十岁左右。"
    edits = Checker().check(text)
    assert [edit.stage for edit in edits] == ["spelling", "meaning"]
    assert apply_edits(text, edits) == "他大约有三十岁。"
    assert "大越有三十岁左右" in edits[1].message


@pytest.mark.parametrize(
    ("text", "change", "fixed", "kind"),
    [
        ("我看書在家裡。", (1, 6, "在家里看书"), "我在家裡看書。", "order"),
        ("下雨了我不去", (3, 3, "，"), "下雨了，我不去", "punctuation"),
        ("昨天他不来", (3, 4, "没有"), "昨天他没有来", "grammar"),
        ("他来了", (3, 3, "。"), "他来了。", "punctuation"),
        ("我看iPad在家里。", (1, 6, "在家里看A"), None, None),
        ("苹果 香蕉都好", (2, 3, "、"), None, None),
        ("我看「书」在家", (1, 7, "在家看“书”"), None, None),
        ("我用 iPad", (3, 3, "了"), None, None),
    ],
)
def test_a_grammar_change_becomes_an_edit_unless_it_would_do_damage(text, change, fixed, kind):
    edit = Sentence(text, next(passages(text))).edit(Change(*change, 0.9, rule="grammar"))
    assert (edit and apply_edits(text, [edit]), edit and edit.kind) == (fixed, kind)


def test_learners_get_their_grammar_corrected():
    text = "昨天我对妈妈打了一个电话。"
    (edit,) = Checker(writer="learner").check(text)
    assert (edit.original, edit.replacement, edit.stage) == ("对", "给", "grammar")


def test_an_unchanged_sentence_goes_through_the_shared_layers_once():
    corrector, run, runs = load_model(None).corrector, onnxruntime.InferenceSession.run, []

    def counted(session, outputs, given):
        runs.append("trunk" in given or ("learner" in given and "lower"))
        return run(session, outputs, given)

    with patch.object(onnxruntime.InferenceSession, "run", counted):
        assert corrector.propose(["今天的天气很好。"], "thorough", "learner") == [[]]
    assert (runs.count("lower"), runs.count(True)) == (2, 3)  # small and large; and grammar


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from([*"我对他了的，。 \n,「", "学习", "在家", "iPad", "3", "😀"]), max_size=14
    )
)
def test_grammar_edits_touch_nothing_but_chinese(parts):
    text = "".join(parts)
    edits = Checker(writer="learner", level="thorough").check(text)
    assert all(text[edit.start : edit.end] == edit.original for edit in edits)
    fixed = apply_edits(text, edits)
    assert all(fixed.count(each) == text.count(each) for each in ("iPad", "3", "😀", "\n"))
