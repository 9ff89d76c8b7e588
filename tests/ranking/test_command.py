import json

import pytest

from kanwu.cli import run
from kanwu.scoring.candidates import sentence_scores

WRONG, RIGHT, BAD = "我们明天去公圆散步。", "我们明天去公园散步。", "我们明天去公司散步。"
FINE = "今天的天气很好。"


@pytest.fixture
def rank(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def rank(*arguments, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text, "utf-8")
        return run(["rank", *arguments]), *capsys.readouterr()

    return rank


@pytest.mark.parametrize("key", ["hyps", "hpys"])
def test_the_tracks_json(rank, key):
    hypotheses = [{"idx": 0, "text": BAD, "p": 0, "f05": 0}, {"idx": 1, "text": RIGHT, "f05": 1}]
    track = json.dumps([{"idx": 7, "src": WRONG, key: hypotheses}], indent=2)
    code, out, err = rank("track", "--format", "json", track=track)
    row = json.loads(out)
    assert (code, row["idx"], row["candidates"][0]["text"]) == (0, 7, RIGHT)
    assert row["candidates"][0]["edits"][0]["replacement"] == "园"
    assert err.splitlines()[1:] == ["mean F0.5 100.0", "Pearson 1.000"]


def test_json_lines_without_truth_print_only_the_picks(rank):
    rows = [{"source": WRONG, "candidates": [BAD, RIGHT]}, {"source": FINE, "candidates": []}]
    assert rank("rows", rows="\n".join(map(json.dumps, rows))) == (0, f"{RIGHT}\n{FINE}\n", "")


def test_several_systems_outputs_with_references(rank):
    code, out, err = rank(
        *["sources", "one", "two", "--references", "gold"],
        sources=f"{WRONG}\n{FINE}\n",
        one=f"{BAD}\n{FINE}\n",
        two=f"{RIGHT}\n今天的天气不好。\n",
        gold=f"{FINE}\t{FINE}\n{WRONG}\t{RIGHT}\n",
    )
    assert (code, out) == (0, f"{RIGHT}\n{FINE}\n")
    assert err.startswith("2 sentences, 1 kept as written\nP 100.0\nR 100.0\nF0.5 100.0\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no sentences"),
        (FINE, "JSON"),
        ('{"source": "好。"}', "sentence 1 needs"),
        ('[{"src": "好。", "hyps": [3]}]', "hyps[0]"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(rank, text, cause):
    code, out, err = rank("bad", bad=text)
    assert (code, out) == (2, "")
    assert "bad" in err
    assert cause in err


def test_a_sentences_score_is_by_its_best_reference():
    both = "我们后天去公园散步。"
    assert sentence_scores(WRONG, [both], [both, RIGHT, WRONG]) == pytest.approx([1, 5 / 6, 0])
    assert sentence_scores(WRONG, [both, WRONG], [WRONG]) == [1]
