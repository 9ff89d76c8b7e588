"""Tiny models learn a tense that only the sentence before gives away."""

import json
from itertools import product
from random import Random

import pytest

from kanwu import Checker
from kanwu.cli import run
from kanwu.correctors.manifest import read_manifest
from kanwu.correctors.seq2seq.pieces import open_codec
from kanwu.train.seq2seq.batches import read_lessons

PAST, PRESENT = "It was yesterday.", "It is today."
SENTENCE = "They walk in the park with us."
PARTS = ["We", "They"], ["walk", "play"], ["park", "shop"], ["us", "friends"]
RECIPE = """
[defaults]
language = "en"
pairs = ["pairs.jsonl"]
batch_tokens = 160
learning_rate = 8e-3
precision = "float32"

[[stage]]
name = "sentences"
kind = "seq2seq"
start = "{start}"
steps = 120

[[stage]]
name = "documents"
kind = "seq2seq"
start = "sentences"
architecture = "{architecture}"
before = 1
dev = ["pairs.jsonl"]
scorings = 1
steps = 120
"""


def write_pairs(path, rows):
    pairs = ({"source": source, "targets": [target], "doc": doc} for source, target, doc in rows)
    path.write_text("\n".join(map(json.dumps, pairs)))


@pytest.fixture(scope="module")
def work(tmp_path_factory, pretrained):
    folder, rows = tmp_path_factory.mktemp("documents"), []
    cases = list(product(*PARTS, [PAST, PRESENT, None]))
    Random(0).shuffle(cases)
    for doc, (who, verb, where, whom, when) in enumerate(cases):
        source = f"{who} {verb} in the {where} with {whom}."
        rows += [(when, when, doc)] if when else []
        rows.append((source, source.replace(verb, f"{verb}ed") if when == PAST else source, doc))
    write_pairs(folder / "pairs.jsonl", rows)
    return folder, pretrained("t5", num_layers=1)[0]


@pytest.fixture(scope="module", params=["single-enc", "multi-enc-enc", "multi-enc-dec"])
def model(request, work):
    folder, start = work
    recipe = folder / f"{request.param}.toml"
    recipe.write_text(RECIPE.format(start=start.as_posix(), architecture=request.param))
    assert run(["train", str(recipe), "--data", str(folder), "--output", str(folder)]) == 0
    return folder / request.param


def edits(model, *texts):
    checker = Checker(model=model, language="en", level="balanced")
    return [[(e.original, e.replacement) for e in found] for found in checker.check_many(texts)]


def test_context_reaches_the_output(model):
    found = edits(model, f"{PAST} {SENTENCE}", f"{PRESENT} {SENTENCE}")
    assert found == [[("walk", "walked")], []]


def test_another_document_does_not(model):
    assert edits(model, PAST, SENTENCE, PAST) == [[], [], []]


def test_only_so_many_sentences_are_read(model):
    assert edits(model, f"{PAST} {PRESENT} {SENTENCE} {PAST}") == [[]]


def test_training_keeps_to_the_document_too(model, tmp_path):
    rows = [(PAST, PAST, doc) for doc in ("a", "a", "b", None, None)]
    write_pairs(tmp_path / "pairs.jsonl", rows)
    spec = read_manifest(model).corrector
    lessons = read_lessons(str(tmp_path / "pairs.jsonl"), open_codec(model, spec), spec)
    assert [len(lesson.before) for lesson in lessons] == [0, 1, 0, 0, 0]
