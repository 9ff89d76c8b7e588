import io
import re
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from kanwu import cli
from kanwu.checker.settings import make_settings
from kanwu.text.edit import Edit


class StandIn:
    """A Checker that knows one typo at every level, and a second from `balanced` up."""

    def __init__(self, **options):
        self.settings = make_settings(**options)

    def check_many(self, texts, progress):
        pattern = "(?<=公)圆" + "|(?<=高)心" * (self.settings.level != "cautious")
        for text in texts:
            progress(len(text))
            yield [
                Edit(*match.span(), match[0], new, "spelling", 0.9, "typo", f"应为“{new}”")
                for match in re.finditer(pattern, text)
                if text[match.start() - 1 : match.end()] not in self.settings.allow
                for new in ["园" if match[0] == "圆" else "兴"]
            ]


class Outcome(NamedTuple):
    code: int
    data: bytes
    err: str

    @property
    def out(self):
        return self.data.decode()


@pytest.fixture
def kanwu(tmp_path, monkeypatch, capsysbinary):
    """Runs a command line in an empty folder, with the stand-in for the models."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("kanwu.cli.review.Checker", StandIn)

    def kanwu(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8"))
        code = cli.run(arguments)
        out, err = capsysbinary.readouterr()
        return Outcome(code, out, err.decode())

    return kanwu


@pytest.fixture
def put(kanwu):
    """Writes a file in that folder."""

    def put(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return put
