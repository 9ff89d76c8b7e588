"""The planted errors, their tags, and a recipe from a tiny encoder to a model folder."""

import string
from itertools import product
from random import Random

import pytest
import torch
import transformers

from kanwu import Checker
from kanwu.cli import run
from kanwu.correctors.english.loading import EMBEDDED_ENGLISH
from kanwu.correctors.english.pieces import TRAITS
from kanwu.correctors.english.tables import read_tables
from kanwu.correctors.english.tags import KEEP, OTHER
from kanwu.text.english_words import split_words
from kanwu.train.english.confusions import Confusions
from kanwu.train.english.examples import Batch
from kanwu.train.english.labels import Labeller
from kanwu.train.english.network import EnglishTagger
from kanwu.train.english.noise import Noiser
from kanwu.train.english.objective import EnglishTagging
from kanwu.train.english.usage import Usage
from kanwu.train.narrowing import narrow
from kanwu.train.tagger import Layer, Packing
from kanwu.train.weights import Weights

SUBJECTS = ["The dog has", "The dogs have", "My sister has", "Our friends have"]
RESTS = ["eaten an apple", "gone to the park", "found a book in the garden"]
SENTENCES = [f"{subject} {rest}." for subject, rest in product(SUBJECTS, RESTS)]
RECIPE = """
[defaults]
text = ["text.txt"]
learning_rate = 3e-3
batch_tokens = 512
precision = "float32"
scorings = 1

[[stage]]
name = "planted"
kind = "english"
start = "encoder"
words = ["words.txt"]
depth = 2
frozen_layers = 1
steps = 2

[[stage]]
name = "written"
kind = "english"
start = "planted"
pairs = ["pairs.marked"]
dev = ["pairs.marked"]
real = 1.0
steps = 60

[[stage]]
name = "student"
kind = "english"
start = "planted"
teacher = "written"
pairs = ["pairs.marked"]
real = 1.0
inner = 48
steps = 60
"""


@pytest.fixture(scope="module")
def tables():
    return read_tables(EMBEDDED_ENGLISH)


@pytest.fixture(scope="module")
def usage(tables):
    return Usage(map(split_words, SENTENCES), tables.lexicon)


@pytest.mark.parametrize(
    ("wrong", "right", "tags"),
    [
        ("He go to shop", "He goes to the shop", ["third", "+the"]),
        ("Dog has ate it", "The dog has eaten it", ["participle", "+the"]),
        ("The life is short", "Life is short", ["delete"]),
        ("I like also two book", "I also like two books", ["swap", "plural"]),
        ("Stop , it is there dog", "Stop . It is their dog", ["=.", "capital", "=their"]),
        ("We recieve a banana", "We receive a telescope", [OTHER]),
    ],
)
def test_labels(tables, usage, wrong, right, tags):
    labelled = Labeller(tables.actions, tables.insertions, usage).label(
        wrong.split(), right.split()
    )
    insertions = [f"+{tag}" for tag in labelled.insertions if tag != KEEP]
    assert [tag for tag in labelled.actions if tag != KEEP] + insertions == tags


def test_planted_errors_have_tags_and_follow_the_rate(tables, usage):
    noiser, random = Noiser(usage, Confusions(tables.lexicon)), Random(0)
    labeller = Labeller(tables.actions, tables.insertions, usage)

    def tags(rate, learner):
        rights = [split_words(sentence.lower()) for sentence in SENTENCES * 40]
        made = (labeller.label(noiser.plant(r, rate, learner, random), r) for r in rights)
        return [tag for each in made for tag in each.actions + each.insertions if tag != KEEP]

    learners = tags(1, True)
    assert 0 == len(tags(0, True)) < len(tags(1, False)) < len(learners) < len(tags(2, True))
    assert learners.count(OTHER) < len(learners) / 20


@torch.no_grad()
def test_narrowing_lets_one_unit_stand_in_for_its_twin():
    torch.manual_seed(0)
    layer, states, packing = Layer(8, 2, 80), torch.randn(600, 8), Packing(torch.ones(30, 20))
    layer.up.weight.normal_()
    layer.up.weight[40:], layer.up.bias[40:] = layer.up.weight[:40], layer.up.bias[:40]
    before = layer(states, packing)
    narrow([layer], 60, lambda: layer(states, packing))
    assert layer.down.weight.shape == (8, 60)
    assert (layer(states, packing) - before).abs().mean() < 0.05


def test_both_ways_to_attend_agree():
    torch.manual_seed(0)
    packing, flat = Packing(torch.tensor([[5, 6, 7, 8], [5, 6, 0, 0]])), torch.randn(6, 24)
    torch.testing.assert_close(packing.attend_fused(flat, 2), packing.attend(flat, 2))


def test_a_student_is_drawn_to_its_teacher_where_the_labels_say_keep():
    torch.manual_seed(0)
    student, teacher = (EnglishTagger(9, width, 1, 2, 16, 0, (4, 3)) for width in (8, 16))
    teacher.action.bias.data = torch.tensor([-3.0, 0, 0, 2])
    keep, writers = torch.zeros(4, dtype=torch.long), torch.zeros(1, dtype=torch.long)
    batch = Batch(torch.tensor([[5, 6, 7, 8]]), torch.zeros(4, TRAITS), writers, keep, keep)
    EnglishTagging(student, {}, teacher)(batch, 0.5).backward()
    keeping, *_, taught = student.action.bias.grad
    assert taught < 0 < keeping
    assert all(weight.grad is None for weight in teacher.parameters())


def test_a_recipe_makes_a_model_that_has_learnt(tmp_path):
    words = sorted({word.lower() for text in SENTENCES for word in split_words(text)})
    letters = [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    pieces = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters])
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
    )
    transformers.BertModel(config).save_pretrained(tmp_path / "encoder")
    files = {
        "encoder/vocab.txt": pieces,
        "words.txt": words,
        "text.txt": SENTENCES,
        "pairs.marked": [text.replace(" the ", " {>the }") + "\n" for text in SENTENCES],
        "recipe.toml": [RECIPE],
    }
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
    arguments = [tmp_path / "recipe.toml", "--data", tmp_path, "--output", tmp_path]
    assert run(["train", *map(str, arguments)]) == 0
    checker = Checker(model=tmp_path / "recipe", writer="learner", level="thorough")
    assert checker.fix("My sister has gone to park.") == "My sister has gone to the park."
    weights = Weights.read(tmp_path / "recipe/tagger.safetensors").tensors
    assert weights["layers.0.up.weight"].shape == (48, 32)
    assert checker.fix("他很建康。") == "他很健康。"
