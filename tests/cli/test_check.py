import json
import subprocess
import sys

import pytest


def paths(outcome):
    return [json.loads(line)["path"] for line in outcome.out.splitlines()]


def test_exit_codes(kanwu, put):
    put("对.txt", "去公园")
    put("错.txt", "去公圆")
    assert kanwu("check", "对.txt")[:2] == (0, b"")
    assert kanwu("check", "对.txt", "错.txt").code == 1
    assert kanwu("check", "-", stdin="").code == 0


def test_a_bad_file_gets_one_line_and_the_others_are_checked(kanwu, put):
    put("a.txt", b"\0\1\2")
    put("b.txt", "公圆")
    outcome = kanwu("check", "a.txt", "gone.txt", "b.txt", "./b.txt", "--format", "json")
    assert outcome.code == 2
    assert len(paths(outcome)) == 1
    assert [line.split(": ")[1] for line in outcome.err.splitlines()] == ["a.txt", "gone.txt"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chek"], "chek"),
        (["check"], "name a file"),
        (["check", "-", "--colour"], "--colour"),
        (["check", "-", "--level", "strict"], "strict"),
        (["check", "-", "--only", "spelling,style"], "style"),
        (["check", "-", "--threads", "0"], "threads"),
        (["check", "-", "--config", "gone.toml"], "gone.toml"),
        (["fix", "-", "--write"], "standard input"),
        (["fix", "."], "--write"),
        (["fix", "a", "--write", "--output", "b"], "not both"),
    ],
)
def test_a_wrong_command_line_gets_one_line(kanwu, arguments, cause):
    outcome = kanwu(*arguments)
    assert outcome[:2] == (2, b"")
    assert cause in outcome.err
    assert outcome.err.count("\n") == 1


def test_folders_honour_gitignore_and_exclude(kanwu, put):
    put(".git/info/exclude", "private.md")
    put(".gitignore", "build/\n*.txt\n\\\n")
    put("docs/.gitignore", "!keep.txt")
    put("kanwu.toml", 'exclude = ["docs/old/"]')
    for name in ["a.MD", "keep.txt", "sub/b.html", "drop.txt", "private.md", "build/c.md"]:
        put(f"docs/{name}", "公圆")
    for name in ["old/d.md", "code.py", "table.csv", "~$a.docx", "flag.md"]:
        put(f"docs/{name}", "公圆")
    put("outside/e.md", "公圆").parent.with_name("docs").joinpath("link").symlink_to("../outside")
    outcome = kanwu("check", "docs", "--format", "json", "--exclude", "flag.md")
    assert paths(outcome) == ["docs/a.MD", "docs/keep.txt", "docs/sub/b.html"]
    assert outcome.code == 1
    assert kanwu("check", "docs/build").code == kanwu("check", "docs/old/d.md").code == 1
    assert kanwu("check", "docs/old/d.md", "--force-exclude").code == 0


def test_each_file_has_its_own_settings_and_flags_come_first(kanwu, put):
    put("a/kanwu.toml", 'level = "cautious"')
    put("b/pyproject.toml", '[tool.kanwu]\nallow = ["高心"]')
    for folder in "abc":
        put(f"{folder}/x.md", "高心")
    assert paths(kanwu("check", ".", "--format", "json")) == ["c/x.md"]
    flagged = kanwu("check", ".", "--format", "json", "--level", "thorough")
    assert paths(flagged) == ["a/x.md", "c/x.md"]
    assert kanwu("check", ".", "--allow", "甲，高心").code == 0
    assert kanwu("check", ".", "--config", "a/kanwu.toml").code == 0


def test_the_format_of_standard_input_can_be_named(kanwu):
    assert kanwu("check", "-", stdin="    公圆").code == 1
    assert kanwu("check", "-", "--input-format", "markdown", stdin="    公圆").code == 0


def test_the_real_command_corrects_standard_input():
    done = subprocess.run(
        [sys.executable, "-m", "kanwu", "fix", "-"],
        input="他的身体很建康。\r\n".encode("gb18030"),
        capture_output=True,
        check=True,
    )
    assert (done.stdout, done.stderr) == ("他的身体很健康。\r\n".encode("gb18030"), b"")


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "kanwu", "fix", "-"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1) as process:
        process.stdout.close()
        process.stdin.write(b"text")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_help_imports_no_command():
    script = "import sys, kanwu.cli as cli; cli.run(['--help']); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()
    assert "adapt" in words
    assert not {"kanwu.cli.check", "kanwu.train", "numpy"} & set(words)
