"""The planted errors, their tags, and a recipe from a tiny encoder to a model folder."""

import string
from itertools import product
from random import Random

import pytest
import transformers

from kanwu import Checker
from kanwu.cli import run
from kanwu.correctors.english.loading import EMBEDDED_ENGLISH
from kanwu.correctors.english.tables import read_tables
from kanwu.correctors.english.tags import KEEP, OTHER
from kanwu.text.english_words import split_words
from kanwu.train.english.confusions import Confusions
from kanwu.train.english.labels import Labeller
from kanwu.train.english.noise import Noiser
from kanwu.train.english.usage import Usage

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
    assert checker.fix("他很建康。") == "他很健康。"
