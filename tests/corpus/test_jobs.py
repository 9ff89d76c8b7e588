"""Paths, resuming, and what is never mixed or replaced."""

import json
import os
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from kanwu import cli
from kanwu.corpus.journal import Journal, open_journal
from kanwu.text.edit import Edit, apply_edits

TEXTS = [f"第{at}行：我们一起去公圆散步" for at in range(8)]
KILLED = """
import os, signal, sys
from kanwu import cli
from kanwu.corpus import batches, journal
batches.CHARACTERS, keep, kept = 40, journal.Journal.keep, []
def keep_until_killed(self, answer):
    keep(self, answer)
    kept.append(answer)
    if len(kept) == int(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)
journal.Journal.keep = keep_until_killed
code = cli.run(sys.argv[2:])
print(len(kept), file=sys.stderr)
sys.exit(code)
"""


def tree(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(p.relative_to(folder)): p.read_bytes() for p in files if "journal" not in p.name}


@pytest.fixture
def folder(corpus, put):
    put("in/a.jsonl", put("in/a.jsonl", TEXTS).read_bytes() + b"bad\n")
    put("in/day=1/b.csv", "text\n" + "\n".join(text[1:] for text in TEXTS))
    put("in/empty.jsonl", "")


@pytest.fixture
def stop_at(monkeypatch):
    """Makes the nth step that reaches the disk from now on the last."""
    left = [0]

    def stopping(step):
        def call(*arguments):
            result = step(*arguments)
            left[0] -= 1
            if left[0] == 0:
                raise KeyboardInterrupt
            return result

        return call

    for name in ("start", "keep", "start_file", "tally", "end_file", "forget_answers"):
        monkeypatch.setattr(Journal, name, stopping(getattr(Journal, name)))
    monkeypatch.setattr(Path, "replace", stopping(Path.replace))
    return lambda steps: left.__setitem__(0, steps)


def test_a_folder_is_mirrored(corpus, put, folder):
    for name in ("README.md", "info.json", ".cache/c.jsonl"):
        put(f"in/{name}", "{}")
    Path("in/loop").symlink_to(".")
    for _ in range(2):
        code, out, err = corpus("in", "in/clean")
        assert (code, out.splitlines()[0]) == (
            0,
            "16 rows written to 3 files; 16 changed by 16 edits",
        )
        assert "passing over 2 files" in err
    assert corpus.read == []
    assert set(tree("in/clean")) == {
        "a.jsonl",
        "day=1/b.csv",
        "empty.jsonl",
        "_rejects/a.jsonl.rejects.jsonl",
    }


def test_a_bad_file_does_not_stop_the_others(corpus, put, folder):
    put("in/0.csv", "body\n好\n")
    code, out, err = corpus("in", "out")
    assert (code, "in/0.csv: has no column text" in err, "16 rows" in out) == (2, True, True)
    put("in/0.csv", "text\n好\n")
    assert (corpus("in", "out").code, corpus.read) == (0, ["好"])


def test_a_stop_after_any_step_loses_and_repeats_nothing(corpus, folder, stop_at):
    expected = corpus("in", "whole").out.replace("whole", "{}")
    for steps in count(1):
        stop_at(steps)
        if corpus("in", f"out{steps}").code == 0:
            break
        first = list(corpus.read)
        assert tree(f"out{steps}").items() <= tree("whole").items()
        assert corpus("in", f"out{steps}").out == expected.format(f"out{steps}")
        assert tree(f"out{steps}") == tree("whole")
        assert len(first + corpus.read) == 16 + first.count("") + corpus.read.count("")
    assert steps > 20


def test_after_a_real_kill_the_real_model_goes_on(tmp_path, put, records):
    put(
        tmp_path / "a.jsonl",
        [f"第{at}条：我们要认真总结经验，不断提高服务质亮。" for at in range(12)],
    )

    def run(kill_at):
        command = [sys.executable, "-c", KILLED, str(kill_at), "corpus", "a.jsonl", "b.jsonl"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)

    assert run(4).returncode == -signal.SIGKILL
    assert not (tmp_path / "b.jsonl").exists()
    assert run(0).stderr == b"2\n"
    rows = records(tmp_path / "b.jsonl")
    assert [row["id"] for row in rows] == list(range(12))
    for row in rows:
        fixed = apply_edits(row["text"], (Edit(**edit) for edit in row["text_edits"]))
        assert fixed == row["text_corrected"] == row["text"].replace("亮", "量")


@pytest.mark.parametrize("steps", [0, 3], ids=["finished", "stopped"])
@pytest.mark.parametrize("flag", [["--level", "thorough"], ["--allow", "词"], ["--prefix", "x"]])
def test_changed_settings_are_noticed(corpus, folder, stop_at, steps, flag):
    stop_at(steps)
    corpus("in", "out")
    before = tree("out")
    code, _, err = corpus("in", "out", *flag)
    assert (code, f"a different {flag[0][2:]}:" in err, tree("out")) == (2, True, before)
    stop_at(2)
    corpus("in", "out", *flag, "--overwrite")
    assert tree("out") == {}
    assert corpus("in", "out", *flag, "--overwrite", "--threads", "3").code == 0
    assert len(list(filter(None, corpus.read))) == 14


def test_a_model_counts_by_its_content_and_its_members(corpus, put):
    vote = {"type": "vote", "members": [{}, {"model": "../member"}]}
    for name, corrector in {"vote": vote, "member": {"type": "tagger", "tagger": "a"}}.items():
        put(f"{name}/manifest.json", json.dumps({"format": 1, "corrector": corrector}))
    put("member/a.safetensors", "old")
    put("a.jsonl", TEXTS)
    corpus("a.jsonl", "b.jsonl", "--model", "vote")
    Path("vote").rename("moved")
    assert corpus("a.jsonl", "b.jsonl", "--model", "moved").code == 0
    put("member/a.safetensors", "new")
    assert "a different model" in corpus("a.jsonl", "b.jsonl", "--model", "moved").err


def test_an_input_that_changed_meanwhile_gets_no_old_answer(corpus, put, records, stop_at):
    put("a.jsonl", TEXTS)
    stop_at(4)
    corpus("a.jsonl", "b.jsonl")
    put("a.jsonl", texts := ["公圆", *TEXTS[::-1]])
    corpus("a.jsonl", "b.jsonl")
    assert [r["text_corrected"] for r in records("b.jsonl")] == [
        t.replace("圆", "园") for t in texts
    ]


def test_nothing_is_replaced_unasked(corpus, put):
    put("a.jsonl", TEXTS)
    put("other.jsonl", ["好"])
    assert "--overwrite" in corpus("a.jsonl", put("b.jsonl", "mine")).err
    assert Path("b.jsonl").read_text() == "mine"
    assert corpus("a.jsonl", "b.jsonl", "--overwrite").code == 0
    assert "--overwrite" in corpus("other.jsonl", "b.jsonl").err
    Path("b.jsonl").unlink()
    assert corpus("other.jsonl", "b.jsonl", "--level", "thorough").code == 0


@pytest.mark.parametrize(
    ("source", "output", "cause"),
    [
        ("in/a.jsonl", "in/a.jsonl", "never replaced"),
        ("in/a.jsonl", "in", "never replaced"),
        ("in/a.jsonl", "soft.jsonl", "never replaced"),
        ("in/a.jsonl", "hard.jsonl", "never replaced"),
        ("in", "in/../in", "never replaced"),
        ("in", ".", "never replaced"),
        ("in", "b.jsonl", "is a folder"),
        ("in/a.jsonl", "b.parquet", "the input's format"),
        ("missing.jsonl", "b.jsonl", "No such file"),
        ("pipe.jsonl", "b.jsonl", "pipe"),
    ],
)
def test_wrong_paths_change_nothing(corpus, folder, source, output, cause):
    Path("soft.jsonl").symlink_to("in/a.jsonl")
    Path("hard.jsonl").hardlink_to("in/a.jsonl")
    os.mkfifo("pipe.jsonl")
    before = tree(".")
    code, _, err = corpus(source, output, "--overwrite")
    assert (code, cause in err, tree(".")) == (2, True, before)


def test_two_jobs_never_share_an_output(corpus, folder):
    corpus("in", "out")
    with open_journal(Path("out/.kanwu-journal")):
        assert "another job" in corpus("in", "out").err


def test_the_nearest_settings_apply_and_the_level_is_cautious(tmp_path, put, records, capsys):
    put(tmp_path / "kanwu.toml", 'replace = { "帐号" = "账号" }')
    source = put(tmp_path / "a.jsonl", ["请输入帐号。"])
    arguments = ["corpus", str(source), str(tmp_path / "out")]
    assert cli.run(arguments) == cli.run([*arguments, "--level", "cautious"]) == 0
    assert records(tmp_path / "out/a.jsonl")[0]["text_corrected"] == "请输入账号。"
