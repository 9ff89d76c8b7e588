import pytest

from kanwu import Checker
from kanwu.cli import run
from kanwu.correctors.redundancy.mining import from_question

PAIRS = [
    ("新线预计年底有望开通。", "新线预计年底开通。"),
    ("产量预计今年有望翻番。", "产量预计今年翻番。"),
    ("我们今天下午开会。", "我们今天开会。"),
    ("比赛定在今天下午，地点不变。", "比赛定在今天，地点不变。"),
    ("他大约三十岁左右。", "他大约三十岁。"),
    ("全程大约五公里左右。", "全程大约五公里。"),
]


@pytest.fixture
def propose(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.tsv").write_text("\n".join(map("\t".join, PAIRS)), "utf-8")
    (tmp_path / "clean.txt").write_text("今天下午有雨。\n", "utf-8")

    def propose(*arguments):
        assert run(["templates", *arguments]) == 0
        out = capsys.readouterr().out
        (tmp_path / "mined.tsv").write_text(out, "utf-8")
        return {line.split("\t")[3] for line in out.splitlines()[1:] if line[0] != "#"}

    return propose


def test_pairs_give_new_templates_that_clean_text_does_not_refute(propose):
    assert propose("pairs.tsv") == {"预计…[有望]", "今天[下午]"}
    assert propose("pairs.tsv", "--least", "3") == set()
    assert propose("pairs.tsv", "--clean", "clean.txt") == {"预计…[有望]"}
    (edit,) = Checker(templates="mined.tsv", level="thorough").check("大桥预计明年有望合龙。")
    assert (edit.original, edit.rule) == ("有望", "redundancy.mined.yuji-youwang")
    assert propose("pairs.tsv", "--clean", "clean.txt", "--known", "mined.tsv") == set()


def test_questions_give_templates(propose, tmp_path):
    asked = "预计……有望是病句吗？\n今天下午是病句吗\n什么是比喻\n"
    (tmp_path / "asked.txt").write_text(asked, "utf-8")
    assert propose("--questions", "asked.txt", "--clean", "clean.txt") == {"{预计}…[有望]"}


@pytest.mark.parametrize(
    "question",
    [
        "大约……左右是病句吗",
        "“大约...左右”是不是病句？",
        "请问大约和左右能一起用吗",
        "“大约”“左右”可以连用吗?",
        "大約…左右是病句嗎",
        "大约 左右 算病句吗",
    ],
)
def test_forms_of_a_question(question):
    assert list(from_question(question).patterns) == ["{大约}…[左右]"]


def test_a_file_without_questions_is_an_error(propose, capsys):
    assert run(["templates", "--questions", "clean.txt", "--clean", "clean.txt"]) == 2
    assert "no question" in capsys.readouterr().err
