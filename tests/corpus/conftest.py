import json
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from kanwu import cli
from kanwu.text.edit import Edit

TYPOS = {"公圆": "公园", "吉祥": "𠮷祥", "多余": ""}


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


class Command:
    """Runs `kanwu corpus` with a stand-in for the models, and notes the texts that it reads."""

    def __init__(self, capture):
        self.read = []
        self._capture = capture

    def __call__(self, *arguments):
        self.read.clear()
        try:
            code = cli.run(["corpus", *map(str, arguments)])
        except SystemExit as interruption:
            code = interruption.code
        return Outcome(code, *self._capture.readouterr())

    def check_many(self, texts):
        for text in texts:
            self.read.append(text)
            yield [
                Edit(*match.span(), match[0], TYPOS[match[0]], "spelling", 0.9, "typo", "错字")
                for match in re.finditer("|".join(TYPOS), text)
            ]


@pytest.fixture
def corpus(tmp_path, monkeypatch, capsys):
    command = Command(capsys)
    embedded = tmp_path / ".embedded"
    embedded.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("kanwu.corpus.engine.Checker", lambda **_: command)
    monkeypatch.setattr("kanwu.corpus.identity.EMBEDDED", embedded)
    monkeypatch.setattr("kanwu.corpus.batches.CHARACTERS", 20)
    monkeypatch.setattr("os.fsync", lambda _: None)
    return command


@pytest.fixture
def put():
    """Writes bytes, text, or a list of texts as JSON Lines."""

    def put(name, content):
        if isinstance(content, list):
            rows = ({"id": at, "text": text} for at, text in enumerate(content))
            content = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return put


@pytest.fixture
def records():
    return lambda name: list(map(json.loads, Path(name).read_bytes().splitlines()))
