import json

import pytest

from kanwu.cli import run

PAIRS = [
    ("他己经把报告交给了部门经理。", "他已经把报告交给了部门经理。"),
    ("我们已经收到了了您的来信。", "我们已经收到了您的来信。"),
    ("今天天气很好,我们去公园。", "今天天气很好,我们去公园。"),
]
JSON_LINES = "".join(json.dumps({"source": s, "targets": [t]}) + "\n" for s, t in PAIRS)
TABS = "".join(f"{n}\t{s}\t{'没有错误' if s == t else t}\n" for n, (s, t) in enumerate(PAIRS))
OUTPUTS = [PAIRS[0][1], PAIRS[1][0], PAIRS[2][0]]
M2 = """\
S 他 己 经 来 了 了
T0-A0 他 已 经 来 了
A 1 2|||S|||已|||REQUIRED|||-NONE-|||0
A 4 5|||R|||-NONE-|||REQUIRED|||-NONE-|||0

S 很 好
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S 不 通
A -1 -1|||NA|||-NONE-|||REQUIRED|||-NONE-|||0
"""
M2_OUTPUT = """\
S 他 己 经 来 了 了
A 1 2|||S|||已|||REQUIRED|||-NONE-|||0

S 很 好
A 2 2|||M|||啊|||REQUIRED|||-NONE-|||0

S 不 通
A 0 1|||R|||-NONE-|||REQUIRED|||-NONE-|||0
"""


@pytest.fixture
def score(tmp_path, capsys):
    """Run the command on files given as {name: text}: its JSON, or else its error."""

    def scored(files, *flags, encoding="utf-8"):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.encode(encoding))
        code = run(["score", *(str(tmp_path / name) for name in files), *flags, "--format=json"])
        out, err = capsys.readouterr()
        return err if code == 2 else json.loads(out)

    return scored


def counts(row):
    return row["tp"], row["fp"], row["fn"]


@pytest.mark.parametrize("references", [JSON_LINES, TABS, "id\tsource\ttarget\n" + TABS + "\n"])
@pytest.mark.parametrize(
    "output",
    [
        " \r\n".join(OUTPUTS) + "\r\n\r\n",
        "\n".join(json.dumps({"output": each}) for each in OUTPUTS),
        "\n".join(f"{s}\t{o}" for (s, _), o in reversed(list(zip(PAIRS, OUTPUTS, strict=True)))),
    ],
)
def test_every_form_of_the_files_scores_alike(score, references, output):
    result = score({"dev": references, "out": output}, encoding="gb18030")
    assert counts(result["sentence_correction"]) == counts(result["edits"]) == (1, 0, 1)
    assert (result["accuracy"], result["edits"]["f0.5"]) == (66.67, 83.33)
    assert "|data:dev|sentences:3|" in result["signature"]


@pytest.mark.parametrize("output", [{"out.m2": M2_OUTPUT}, {"out": "他已经来了了\n很好啊\n通\n"}])
def test_m2_references(score, output):
    assert counts(score({"dev.m2": M2, **output})["edits"]) == (1, 1, 1)


def test_first_and_spelling_choose_sentences(score):
    files = {"dev": JSON_LINES, "out": "\n".join(OUTPUTS)}
    assert "sentences:2|" in score(files, "--first=2")["signature"]
    assert score(files, "--spelling")["accuracy"] == 100


def test_runs_kanwu_where_there_is_no_output(score):
    assert counts(score({"dev": JSON_LINES})["sentence_correction"]) == (2, 1, 0)
    assert score({"dev": JSON_LINES}, "--without=punctuation")["accuracy"] == 100
    result = score({"dev": JSON_LINES}, "--spelling", "--level=cautious")
    assert result["accuracy"] == 100
    assert result["signature"].endswith("system:kanwu|level:cautious|writer:native|only:spelling")


def test_a_chinese_document_has_one_annotator(score, tmp_path):
    rows = [("他很高心。", "他很高兴。", "他很开心。"), ("我很高心。", "我很高兴。", "我很开心。")]
    dev = "".join(json.dumps({"source": s, "targets": t, "doc": 1}) + "\n" for s, *t in rows)
    files = {"dev": dev, "out": "他很高兴。\n我很开心。"}
    assert counts(score(files)["edits"]) == (2, 0, 0)
    assert counts(score(files, "--unit=document", "--by-type")["types"]["S"]) == (1, 1, 1)
    whole = {"dev": dev, "whole": "他很高兴。我很开心。"}
    result = score(whole, "--unit=document", "--interval", f"--against={tmp_path / 'out'}")
    assert result["interval"] == {"f0.5": 50, "low": 50, "high": 50}
    assert result["gain"] == {"f0.5": 0, "low": 0, "high": 0}


def test_m2_is_written_as_it_is_read(tmp_path, capsys):
    (tmp_path / "dev.m2").write_text(M2, "utf-8")
    assert run(["score", str(tmp_path / "dev.m2"), "--export=references"]) == 0
    assert capsys.readouterr().out == M2.replace("T0-A0 他 已 经 来 了\n", "") + "\n"


def test_the_table(tmp_path, capsys):
    (tmp_path / "dev").write_text(TABS, "utf-8")
    assert run(["score", str(tmp_path / "dev"), str(tmp_path / "dev")]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["Sentence", "correction", "100.00", "100.00", "100.00", "2", "0", "0"] in rows


@pytest.mark.parametrize(
    ("files", "flags", "message"),
    [
        ({"dev": JSON_LINES, "out": "一句\n"}, [], "has 1 lines for 3 sentences"),
        ({"dev": JSON_LINES, "out": "别的\t句子\n"}, [], "no output for sentence 1"),
        ({"dev": '{"source": "甲"}', "out": "甲"}, [], "dev:1: expected one JSON object"),
        ({"dev": "只有原句\n", "out": "甲"}, [], "dev:1: expected a sentence, a tab"),
        ({"dev": TABS, "out": "\n".join(map(",".join, PAIRS))}, [], "part its columns with tabs"),
        ({"dev": TABS, "out": TABS}, ["--unit=document"], "which document"),
        ({"dev": TABS, "out": TABS}, ["--metric=maxmatch"], "for English"),
        ({"dev.m2": "S 走\nA 0 5|||R||||||R|||-|||0", "out": "走"}, [], "dev.m2:2: the edit lies"),
        ({"dev": "", "out": ""}, [], "holds no sentences"),
        ({"dev": "甲\t甲乙", "out": "甲"}, ["--spelling"], "no sentence is left"),
        ({"dev": TABS, "out": TABS}, ["--level=cautious"], "--level"),
        ({"dev": TABS, "out.m2": M2}, [], "differ in their tokens"),
        ({"dev.m2": M2, "out.m2": M2.replace("很 好", "很好")}, [], "differ in their tokens"),
        ({"dev.m2": "S 我们 走", "out": "我们走"}, [], "not split into single characters"),
        ({"dev.m2": "S 走\nA 0|||", "out": "走"}, [], "dev.m2:2: expected an S, T or A line"),
        ({"dev": f"{'甲' * 2000}\t甲", "out": "乙" * 2000}, [], "too long to align"),
    ],
)
def test_errors_name_the_cause(score, files, flags, message):
    assert message in score(files, *flags)
