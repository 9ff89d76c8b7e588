from kanwu import Checker
from kanwu.correctors.manifest import EMBEDDED, read_manifest
from kanwu.scoring.pairs import read_pairs
from kanwu.train.judge.fitting import JudgeSettings, add_judge
from kanwu.train.judge.lessons import Example, gather
from kanwu.train.recipe.starts import copy_model


def test_errata_mend_the_labels():
    spec, text = read_manifest(EMBEDDED).speller, "今天的天汽很好。"

    def truth(errata):
        lessons = gather(EMBEDDED, spec, [Example(text, [text])], errata)["reread"]
        return [each.right for each in lessons if each.candidate.replacement == "气"]

    assert (truth({}), truth({"天汽": "天气"})) == ([False], [True])


def test_a_fitted_judge_tells_right_edits_from_wrong(data, tiny, tmp_path, capsys):
    copy_model(tiny, tmp_path)
    text, dev = str(data / "text.txt"), str(data / "dev.jsonl")
    add_judge(tmp_path, JudgeSettings(text=(text,), pairs=(dev,), plant_in=(text,), folds=2))
    assert "balanced, out of fold: sentence F1" in capsys.readouterr().out
    checker = Checker(model=tmp_path, level="balanced")
    pairs = read_pairs(data / "dev.jsonl")
    outcomes = [(p.source in p.targets, checker.fix(p.source) in p.targets) for p in pairs]
    assert outcomes.count((False, True)) > 50
    assert outcomes.count((True, False)) < 3
