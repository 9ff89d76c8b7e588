import os
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pytest
import torch

from kanwu import Checker
from kanwu.cli import run
from kanwu.errors import KanwuError
from kanwu.scoring.pairs import read_pairs
from kanwu.scoring.scores import score
from kanwu.text.edit import apply_edits
from kanwu.text.tokens import Vocabulary
from kanwu.train.data.examples import Examples
from kanwu.train.data.labels import Batches
from kanwu.train.loop import learning_rate
from kanwu.train.objectives.tagging import Tagging
from kanwu.train.recipe import running
from kanwu.train.recipe.cleaning import clean
from kanwu.train.recipe.starts import read_checkpoint
from kanwu.train.settings import CleaningStage, TaggerStage

RECIPES = Path(__file__).parents[2] / "recipes"
SHORT = """
[defaults]
text = ["text.txt"]
batch_tokens = 128
learning_rate = 3e-3
precision = "float32"
vocabulary = 300
width = 64
depth = 1

[[stage]]
name = "first"
"""
WITHOUT_EXPORT = """
import sys
from pathlib import Path
from kanwu.train.recipe import running
running._export = lambda *arguments: None
running.run_recipe(*map(Path, sys.argv[1:]))
"""
SHOWING_WEIGHTS = """
from kanwu.train.recipe.kind import Job
keep = Job.keep
def shown(job, tensors, *rest):
    print(f"{tensors['token.weight'].sum()}\\n", end="")
    keep(job, tensors, *rest)
Job.keep = shown
"""


@pytest.fixture
def train(data, tmp_path, monkeypatch):
    """Runs a recipe up to the export, which is slow, and gives the stages that it would export."""
    exported = []
    monkeypatch.setattr(running, "_export", lambda jobs, *rest: exported.append(jobs))

    def train(text, name="recipe", output="runs"):
        (tmp_path / f"{name}.toml").write_text(text, "utf-8")
        running.run_recipe(tmp_path / f"{name}.toml", data, tmp_path / output)
        return exported[-1]

    return train


def test_the_tiny_recipe_learns(tiny, data):
    pairs = read_pairs(data / "dev.jsonl")
    found = Checker(model=tiny, level="thorough").check_many(pair.source for pair in pairs)
    scores = score(
        (pair.source, pair.targets, apply_edits(pair.source, edits))
        for pair, edits in zip(pairs, found, strict=True)
    )
    assert scores.sentence_correction.f1 > 0.6
    assert scores.false_positive_rate < 0.05


def test_a_model_folder_is_never_overwritten(tiny, data, capsys):
    arguments = [RECIPES / "tiny.toml", "--data", data, "--output", tiny.parent]
    assert run(["train", *map(str, arguments)]) == 2
    assert "already exists" in capsys.readouterr().err


def test_a_killed_run_ends_as_an_unbroken_one_does(train, data, tmp_path, capsys):
    recipe = SHORT + 'steps = 80\ndropout = 0.1\nsounds = true\noptimiser = "muon"\n'
    (tmp_path / "killed.toml").write_text(recipe + "save_seconds = 0", "utf-8")
    command = [sys.executable, "-c", WITHOUT_EXPORT, tmp_path / "killed.toml", data, tmp_path / "a"]
    threads = {"OMP_NUM_THREADS": str(torch.get_num_threads())}
    with subprocess.Popen(command, env=os.environ | threads) as process:
        while process.poll() is None and not any(tmp_path.glob("a/.stages/*/checkpoint.pt")):
            time.sleep(0.01)
        process.kill()
    (resumed,) = train(recipe, output="a")
    assert "going on from step" in capsys.readouterr().err
    (unbroken,) = train(recipe, output="b")
    assert resumed.weights.read_bytes() == unbroken.weights.read_bytes()


def test_two_processes_train_one_network(data, tmp_path):
    recipe = SHORT + "steps = 10\n"
    (tmp_path / "two.toml").write_text(recipe, "utf-8")
    (tmp_path / "script.py").write_text(SHOWING_WEIGHTS + WITHOUT_EXPORT, "utf-8")
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--standalone"]
    command = [*launch, "--local-addr=127.0.0.1", "script.py", "two.toml", data, "two"]
    environment = os.environ | {"ACCELERATE_USE_CPU": "true"}
    ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert ran.stderr.count("first: step 10") == 1
    first, second = ran.stdout.split()
    assert first == second
    assert len(list(tmp_path.glob("two/.stages/*/weights.safetensors"))) == 1


def test_a_grid_of_students_shares_its_stages_and_keeps_the_best(train, tiny, capsys):
    recipe = f"""{SHORT}steps = 2
        teacher = '{tiny / "tiny.safetensors"}'
        [[stage]]
        name = "second"
        start = "first"
        teacher = '{tiny / "tiny.safetensors"}'
        pairs = ["dev.jsonl"]
        dev = ["dev.jsonl"]
        scorings = 1
        steps = 150
        learning_rate = [0, 6e-3]
        """
    first, second = train(recipe)
    output = capsys.readouterr()
    assert second.stage.learning_rate == 6e-3
    assert output.err.count("first: done already") == 1
    assert output.out.startswith("second.learning_rate=0.006")
    (changed,) = train(SHORT + "steps = 3", "other")
    assert changed.folder != first.folder


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ('text = ["lost.txt"]', "no file matches lost.txt"),
        ('start = "embedded:huge"', "no checkpoint"),
        ("learning_rate = 1e9", "diverged"),
    ],
)
def test_faults_are_named(train, setting, message):
    with pytest.raises(KanwuError, match=message):
        train(f"{SHORT}steps = 20\n{setting}")


def loss_of(tiny, data, **settings):
    stage = TaggerStage(
        name="a", steps=1, learning_rate=0, text=(str(data / "text.txt"),), **settings
    )
    tagger, tokens = read_checkpoint(str(tiny / "tiny.safetensors"))
    objective = Tagging(stage, tagger, Vocabulary(tokens))
    batch = Batches(Examples.read(stage), objective.vocabulary, 0.25)(Random(0), 2000)
    torch.manual_seed(0)
    return objective(batch, 0).item()


def test_loss_is_correction_plus_lambda_times_detection(tiny, data):
    none, once, thrice = (loss_of(tiny, data, detection=weight) for weight in (0, 1, 3))
    assert once > none > 0
    assert thrice - none == pytest.approx(3 * (once - none), rel=1e-4)


def test_sampling_the_character_loss_leaves_it_unbiased(tiny, data):
    whole = loss_of(tiny, data, char_share=1)
    assert loss_of(tiny, data, char_share=0.1) == pytest.approx(whole, rel=0.05)


def test_learning_rate_rises_holds_and_falls():
    stage = TaggerStage(name="a", steps=100, learning_rate=2, warmup=0.1, decay=0.5)
    rates = [learning_rate(stage, progress) for progress in (0, 0.3, 0.75, 0.99)]
    assert rates == pytest.approx([0.2, 2, 1, 0.04])


def test_cleaning_corrects_a_corpus_and_leaves_nothing_else(tmp_path):
    output = tmp_path / "corpus.txt"
    corpus = ["第一行。", "", "我们应该认真学习科学知织。", "今天天气很好。"]
    clean(CleaningStage(name="a", level="balanced"), corpus, output)
    assert output.read_text("utf-8") == "\n".join([*corpus, ""]).replace("织", "识")
    assert list(tmp_path.iterdir()) == [output]
