import json
from itertools import product
from pathlib import Path
from random import Random

import pytest

from kanwu.cli import run
from kanwu.train.noise.noiser import SHARES, Noiser, replacing

RECIPES = Path(__file__).parents[2] / "recipes"

WHEN = ["今天上午", "昨天晚上", "每个周末", "放假以后", "明年春节", "下班之前"]
WHO = ["我们的老师", "这位医生", "那些学生", "年轻的工人", "他的朋友", "两名记者", "公司经理"]
WHERE = ["在图书馆", "在办公室", "在火车站", "在会议厅", "在公园里"]
WHAT = ["讨论问题", "阅读报纸", "准备材料", "练习唱歌", "等待消息", "参加活动", "整理文件"]


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """Sentences of one pattern, and errors in others of it that the text lacks."""
    folder, random = tmp_path_factory.mktemp("data"), Random(0)
    sentences = ["{}，{}{}{}。".format(*parts) for parts in product(WHEN, WHO, WHERE, WHAT)]
    random.shuffle(sentences)
    (folder / "text.txt").write_text("\n\n".join(sentences[200:]), "utf-8")
    noiser = Noiser(replacing(SHARES))
    pairs = (
        {"source": noiser.plant_some(clean, random, i % 2).text, "targets": [clean]}
        for i, clean in enumerate(sentences[:200])
    )
    (folder / "dev.jsonl").write_text("\n".join(map(json.dumps, pairs)), "utf-8")
    return folder


@pytest.fixture(scope="session")
def tiny(data, tmp_path_factory):
    """The model folder that recipes/tiny.toml makes."""
    output = tmp_path_factory.mktemp("runs")
    arguments = [RECIPES / "tiny.toml", "--data", data, "--output", output]
    assert run(["train", *map(str, arguments)]) == 0
    return output / "tiny"
