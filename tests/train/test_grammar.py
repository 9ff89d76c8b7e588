import json
from itertools import islice
from random import Random

import pytest

from kanwu import Checker, KanwuError
from kanwu.cli import run
from kanwu.scoring.pairs import Pair
from kanwu.train.data.corpus import read_all_pairs, read_noiser
from kanwu.train.data.marked import digest, relabelled
from kanwu.train.noise.learner import LearnerNoiser

RECIPE = """
[[stage]]
name = "grammar"
kind = "grammar"
tagger = "embedded:small"
learner_pairs = ["./pairs.marked"]
rank = 8
steps = 50
batch_tokens = 160
learning_rate = 4e-3
precision = "float32"
"""


def test_marked_text_is_read_as_pairs_in_documents(tmp_path):
    (path := tmp_path / "a.marked").write_text("# note\n我{对>给}他{了>}\n\n好{>。}\n", "utf-8")
    assert read_all_pairs([path]) == [
        Pair("我对他了", ("我给他",), "a 0"),
        Pair("好", ("好。",), "a 1"),
    ]
    path.write_text("好\n我{对}他\n", "utf-8")
    with pytest.raises(KanwuError, match=r"a\.marked:2"):
        read_all_pairs([path])


def test_labels_find_their_sentences(tmp_path):
    (path := tmp_path / "a.labels").write_text(f"{digest('我对他了')}\t1 2 给\t3 4\n", "utf-8")
    pairs = [Pair("我队他了", ("我对他了",)), Pair("好", ("好",))]
    assert relabelled(pairs, [str(path)]) == [Pair("我对他了", ("我给他",))]
    with pytest.raises(KanwuError, match="no file in `labelled`"):
        relabelled(pairs[1:], [str(path)])


def test_learner_noise_imitates_pairs_at_the_dev_sets_shares():
    pairs = [Pair("我喜爱看电影", ("我喜欢看电影",))] * 5
    typist, clean = read_noiser((), (), replacements_only=True), "他们都很喜欢去公园。"

    def planted(dev):
        noiser, random = LearnerNoiser(pairs, dev, typist), Random(0)
        made = [noiser.plant(clean, random, 0.2) for _ in range(200)]
        assert all(faulty.fixed == clean for faulty in made)
        return [faulty.text for faulty in made]

    assert sum("喜爱" in text for text in planted(pairs)) > 80
    shortened = planted([Pair("我喜欢电影", ("我喜欢看电影",))])
    assert sum(len(text) < len(clean) for text in shortened) > 100
    assert not any("喜爱" in text or len(text) > len(clean) for text in shortened)


def test_the_stage_learns_to_move_a_word_and_to_insert_a_phrase(data, tmp_path):
    lines = (data / "text.txt").read_text("utf-8").split()
    lines = [line for line in lines if "在图书馆" in line]

    def marked(line, how):
        before, after = line.removesuffix("。").split("在图书馆")
        if how:
            return f"{before}{{{after}在图书馆>在图书馆{after}}}。"
        return f"{before}在图书馆{after}{{>的时候}}。"

    text = "\n".join(marked(line, i % 2) for i, line in enumerate(lines[10:]))
    (tmp_path / "pairs.marked").write_text(text, "utf-8")
    (tmp_path / "g.toml").write_text(RECIPE, "utf-8")
    assert run(["train", str(tmp_path / "g.toml"), "--output", str(tmp_path)]) == 0
    stages = json.loads((tmp_path / "g/manifest.json").read_text("utf-8"))["corrector"]["stages"]
    assert [stage["name"] for stage in stages] == ["spelling", "grammar", "meaning"]
    checker = Checker(model=tmp_path / "g", writer="learner", level="thorough")
    (tmp_path / "dev.marked").write_text("\n".join(marked(line, 1) for line in lines[:10]), "utf-8")
    fixed = [
        (checker.fix(p.source), p.targets[0]) for p in read_all_pairs([tmp_path / "dev.marked"])
    ]
    assert sum(made.startswith(right[:-1]) for made, right in fixed) >= 7
    assert any("的时候" in checker.fix(line) for line in islice(lines, 10))
