"""Huge inputs under a memory cap. The networks are stood in for: the rest is on trial."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")

WRONG, RIGHT = "不断提高服务质亮", "不断提高服务质量"


def capped(megabytes, *arguments):
    command = [sys.executable, Path(__file__).with_name("capped.py"), str(megabytes), *arguments]
    return subprocess.run(command, capture_output=True, check=False)


def mostly_thai(size):
    """Which takes a third of the time that Chinese would."""
    paragraph = f"{'สวัสดี' * 10_000}\n\n{WRONG}。\n\n"
    return paragraph * (size // len(paragraph.encode()) + 1)


def one_line(size):
    clause = "各地区各部门要高度重视加强组织领导明确责任分工确保各项任务落到实处" * 100 + WRONG
    return clause * (size // len(clause.encode()) + 1)


@pytest.mark.parametrize(
    ("make", "size", "megabytes"),
    [
        (mostly_thai, 100_000_000, 1500),
        (one_line, 10_000_000, 800),
        (lambda size: "\n" * size + WRONG, 1_000_000, 800),
    ],
    ids=["100 MB", "one line of 10 MB", "a million empty lines"],
)
def test_every_character_is_read(tmp_path, make, size, megabytes):
    path, text = tmp_path / "a.txt", make(size)
    path.write_bytes(text.encode())
    done = capped(megabytes, "fix", path, "--write")
    assert done.returncode == 0, done.stderr
    is_right = path.read_bytes() == text.replace(WRONG, RIGHT).encode()
    path.unlink()
    assert is_right


def test_a_corpus_larger_than_the_cap_is_streamed(tmp_path):
    source, output, rows = tmp_path / "a.jsonl", tmp_path / "b.jsonl", 8000
    with source.open("w", encoding="utf-8") as file:
        for at in range(rows):
            file.write(f'{{"image": "{"A" * 100_000}", "text": "{at}：{WRONG}"}}\n')
    done = capped(750, "corpus", source, output)
    source.unlink()
    output.unlink()
    assert done.stdout.startswith(b"8,000 rows written to 1 file; 8,000 changed"), done.stderr
