import json
import shutil
from itertools import product

import pytest

from kanwu import Checker
from kanwu.cli import run
from kanwu.train import adapt
from kanwu.train.adapt import Field

PARTS = (
    ["今天上午", "昨天晚上", "每个周末", "放假以后", "明年春节", "下班之前"],
    ["护士长", "药剂师", "实习生", "主治医生", "值班人员"],
    ["在手术室", "在化验科", "在住院部", "在急诊中心", "在病房里"],
    ["测量血压", "检查心电图", "注射疫苗", "观察症状", "更换纱布", "记录体温"],
)


@pytest.fixture
def documents(tmp_path):
    """A field with the tiny model's pattern and other words."""
    sentences = ["{}，{}{}{}。".format(*parts) for parts in product(*PARTS)]
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_text("\n\n".join(sentences[::2]), "utf-8")
    (tmp_path / "docs/b.txt").write_bytes("\r\n".join(sentences[1::2] * 2).encode("gb18030"))
    return tmp_path / "docs"


def test_adapting_raises_the_held_out_score(tiny, documents, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(adapt, "_PASSES", 12)
    start = shutil.copytree(tiny, tmp_path / "start")
    (start / "judge.txt").write_text("kept")
    output = tmp_path / "adapted"
    assert run(["adapt", str(documents), "--model", str(start), "--output", str(output)]) == 0
    _, _, _, before, _, after, *_ = capsys.readouterr().out.splitlines()[1].split()
    assert float(after) > float(before) + 20
    assert (output / "judge.txt").read_text() == "kept"
    assert Checker(model=output).check("今天上午，护士长在手术室测量血压。") == []


def test_nothing_held_out_is_trained_on(documents, tmp_path):
    right = [f"第{number}床的病人需要测量血压。" for number in range(40)]
    (documents / "c.txt").write_text("\n".join(right), "utf-8")
    pairs = ({"source": each.replace("测", "侧"), "targets": [each]} for each in right)
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    field = Field.read(sorted(documents.iterdir()), [tmp_path / "pairs.jsonl"], "native", 0)
    assert [len(pairs) for pairs in field.held_out.values()] == [200, 4]
    held_out = {pair.targets[0] for pairs in field.held_out.values() for pair in pairs}
    assert held_out.isdisjoint(field.sentences)
    assert {pair.source for pair in field.held_out["your pairs"]}.isdisjoint(
        pair.source for pair in field.pairs
    )


def test_too_little_text_is_an_error(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("这一句话重复了许多次。\n" * 5000, "utf-8")
    assert run(["adapt", str(tmp_path / "a.txt"), "--output", str(tmp_path / "out")]) == 2
    assert "too little text: 10 Chinese characters" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_an_existing_folder_is_left_alone(documents, capsys):
    before = {file: file.read_bytes() for file in documents.iterdir()}
    assert run(["adapt", str(documents), "--output", str(documents)]) == 2
    assert "already exists" in capsys.readouterr().err
    assert {file: file.read_bytes() for file in documents.iterdir()} == before
