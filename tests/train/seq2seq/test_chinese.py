"""A new decoder on a tiny tagger's encoder learns to add, drop and replace characters."""

import json
import math
from itertools import product

import msgspec
import pytest
import safetensors.torch
import torch

from kanwu import Checker
from kanwu.cli import run
from kanwu.correctors.corrector import apply_changes
from kanwu.correctors.manifest import read_manifest
from kanwu.correctors.seq2seq.chinese import open_chinese
from kanwu.errors import KanwuError
from kanwu.text.tokens import SPECIALS
from kanwu.train.recipe.reading import read_recipe
from kanwu.train.tagger import Tagger

PARTS = (
    ["今天上午", "昨天晚上", "每个周末"],
    ["老师", "医生", "学生"],
    ["讨论问题", "阅读报纸", "准备材料"],
)
RIGHT = ["{}，我们的{}已经在图书馆{}。".format(*parts) for parts in product(*PARTS)]
ERRORS = [("图书馆", "图"), ("我们的", "我们的了"), ("已经", "以经")]
UNSEEN = RIGHT.pop(5)
RECIPE = """
[[stage]]
name = "copying"
kind = "seq2seq"
start = "tagger.safetensors"
decoder_layers = 1
learner_pairs = ["pairs.jsonl"]
learner_dev = ["pairs.jsonl"]
head_tokens = 20
scorings = 1
steps = 150
batch_tokens = 200
learning_rate = 6e-3
precision = "float32"
"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chinese")
    tokens = [*SPECIALS, *sorted(set("".join(RIGHT) + "了以"))]
    torch.manual_seed(0)
    tagger = Tagger(len(tokens), 32, 1, 2, 64)
    for table in (tagger.token, tagger.position, tagger.writer):
        table.weight.data *= 0.2
    state = tagger.state_dict() | {"heads": torch.tensor(2)}
    safetensors.torch.save_file(state, folder / "tagger.safetensors")
    (folder / "vocab.json").write_text(json.dumps(tokens))
    pairs = ({"source": r.replace(*error), "targets": [r]} for r, error in product(RIGHT, ERRORS))
    (folder / "pairs.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    recipe = folder / "tiny.toml"
    recipe.write_text(RECIPE)
    assert run(["train", str(recipe), "--data", str(folder), "--output", str(folder)]) == 0
    return folder / "tiny"


def opened(model, **changes):
    return open_chinese(model, msgspec.structs.replace(read_manifest(model).corrector, **changes))


@pytest.mark.parametrize("error", [*ERRORS, ("", "")])
def test_it_corrects_a_sentence_that_it_has_not_seen(model, error):
    checker = Checker(model=model, writer="learner", level="balanced")
    assert checker.fix(UNSEEN.replace(*error)) == UNSEEN


def test_the_best_alternative_is_the_correction(model):
    wrong = UNSEEN.replace(*ERRORS[0])
    (found,) = opened(model).alternatives([wrong], "learner", 5)
    texts, scores = zip(*found, strict=True)
    assert texts[0] == UNSEEN
    assert 1 < len(set(texts)) == len(texts) <= 5
    assert list(scores) == sorted(scores, reverse=True)
    assert 0.5 < sum(map(math.exp, scores)) <= 1.001


def test_beam_and_greedy_search_give_the_same_confidence(model):
    wrong, correctors = UNSEEN.replace(*ERRORS[2]), (opened(model, beam=n) for n in (1, 4))
    ([one],), ([other],) = (each.propose([wrong], "balanced", "learner") for each in correctors)
    assert one[:3] == other[:3]
    assert one.confidence == pytest.approx(other.confidence, abs=1e-3)


def test_a_reading_of_any_length_is_read_to_its_end(model):
    readings = [UNSEEN.replace(*ERRORS[2]) * 16, "", "龘"]
    found = opened(model).propose(readings, "balanced", "learner")
    assert apply_changes(readings[0], found[0]).count("已经") > 8
    assert found[0][-1].start > 0.75 * len(readings[0])
    assert found[1:] == [[], []]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("", "needs a `start`"),
        ('start = "x"\narchitecture = "single-enc"\nbefore = 1', "only an English model"),
        ('start = "x"\narchitecture = "single-enc"\nlanguage = "en"', "needs `before` or `after`"),
    ],
)
def test_settings_that_cannot_work_are_refused(tmp_path, settings, message):
    stage = 'name = "a"\nkind = "seq2seq"\nsteps = 1\nlearning_rate = 1\npairs = ["a"]'
    (tmp_path / "recipe.toml").write_text(f"[[stage]]\n{stage}\n{settings}")
    with pytest.raises(KanwuError, match=message):
        read_recipe(tmp_path / "recipe.toml")
