"""Ctrl-C and a closed pipe end each command quietly."""

import signal
import subprocess
import sys

import pytest

SENTENCE = "第{}条：我们要认真总结经验，不断提高服务质亮。"
INTERRUPTED = """
import os, signal, sys
from kanwu import cli
from kanwu.correctors.tagger import TaggerCorrector
once = [signal.SIGINT]
def interrupting(self, readings, *manner):
    if once:
        os.kill(os.getpid(), once.pop())
    return [[] for _ in readings]
TaggerCorrector.propose = interrupting
signal.signal(signal.SIGINT, signal.default_int_handler)
cli.main()
"""


@pytest.fixture
def write(tmp_path):
    def write(count):
        lines = [SENTENCE.format(at) for at in range(count)]
        (tmp_path / "a.txt").write_text("\n".join(lines), "utf-8")
        (tmp_path / "a.csv").write_text("\n".join(["text", *lines]), "utf-8")

    return write


@pytest.mark.parametrize(
    "command", ["check a.txt --threads 1", "fix a.txt --write", "corpus a.csv b.csv --threads 2"]
)
def test_ctrl_c(tmp_path, write, command):
    write(3000)
    done = subprocess.run(
        [sys.executable, "-c", INTERRUPTED, *command.split()],
        cwd=tmp_path,
        capture_output=True,
        check=False,
    )
    assert (done.returncode, done.stdout, done.stderr) == (128 + signal.SIGINT, b"", b"")
    assert {path.name for path in tmp_path.iterdir()} <= {"a.txt", "a.csv", ".b.csv.kanwu-journal"}


@pytest.mark.parametrize(
    "command", ["check a.txt", "corpus a.csv b.csv", "noise a.txt", "vote a.txt a.txt a.txt"]
)
def test_a_closed_pipe(tmp_path, write, command):
    write(2)
    arguments = [sys.executable, "-m", "kanwu", *command.split()]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(arguments, cwd=tmp_path, **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 128 + signal.SIGPIPE)
