from pathlib import Path

import pytest

from kanwu.errors import KanwuError
from kanwu.train.recipe.reading import read_recipe

RECIPES = Path(__file__).parents[2] / "recipes"
STAGE = '[[stage]]\nname = "a"\ntext = ["t"]\nsteps = 1\nlearning_rate = 1\n'


def read(tmp_path, text):
    (tmp_path / "r.toml").write_text(text, "utf-8")
    return read_recipe(tmp_path / "r.toml")


@pytest.mark.parametrize("path", sorted(RECIPES.rglob("*.toml")), ids=lambda path: path.stem)
def test_shipped_recipes_are_valid(path):
    recipe = read_recipe(path)
    assert recipe.runs[0].stages or recipe.judge


def test_extending_keeps_the_earlier_stages_and_defaults():
    (large,), (small,) = (read_recipe(RECIPES / f"{n}.toml").runs for n in ("large", "small"))
    assert small.stages[:2] == large.stages
    assert small.stages[-1].text == large.stages[0].text
    assert (large.stages[-1].optimiser, small.stages[-1].optimiser) == ("adamw", "muon")


def test_lists_make_a_grid_and_a_default_varies_in_all_stages_at_once(tmp_path):
    second = STAGE.replace('"a"', '"b"').replace('["t"]', '[["t"], ["t", "u"]]')
    runs = read(tmp_path, f'[defaults]\nseed = [1, 2]\ndev = ["d"]\n{STAGE}{second}').runs
    assert {(a.seed, b.seed, a.text, b.text) for _, (a, b) in runs} == {
        (seed, seed, ("t",), text) for seed in (1, 2) for text in [("t",), ("t", "u")]
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no .* trains a network"),
        ("[[stage]", "line 1"),
        (STAGE + "setps = 3", "stage a: .*setps"),
        (STAGE + "real = 2", "stage a: .*real"),
        (STAGE + 'kind = "parser"', "kind is one of"),
        (STAGE + 'kind = "decoder"', "needs a tagger"),
        (STAGE + 'start = "a"', "not an earlier stage"),
        (STAGE + STAGE, "two stages are named a"),
        (STAGE.replace('"a"', '"../a"'), "name"),
        (STAGE.replace('text = ["t"]', ""), "no `text` or `pairs`"),
        (STAGE + "seed = [1, 2]", "needs `dev`"),
        (STAGE + f"seed = {[*range(2000)]}", "more than 1000 runs"),
        ("[defaults]\nsteeps = 1\n" + STAGE, "steeps"),
        (STAGE + '[model]\ntagger = "b"', "names b"),
        ('extends = "r.toml"', "extends itself"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(KanwuError, match=message):
        read(tmp_path, text)
