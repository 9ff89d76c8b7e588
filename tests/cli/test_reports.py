import json
import subprocess
import sys
from pathlib import Path

import pytest


def test_text_marks_the_error_under_wide_characters(kanwu, put):
    put("a.txt", "第一行\n\tab😀去公圆吧\n")
    assert kanwu("check", "a.txt").out.splitlines()[:3] == [
        "a.txt:2:7: 应为“园” [typo]",
        "    ab😀去公圆吧",
        "            ^^ 园",
    ]


def test_text_shows_a_window_of_a_huge_line(kanwu):
    assert len(kanwu("check", "-", stdin="长" * 50_000 + "公圆" + "长" * 50_000).out) < 200


@pytest.mark.parametrize("format", ["text", "json", "sarif", "github", "html"])
def test_control_characters_do_not_get_through(kanwu, put, format):
    put("\x1b[2J\x9b.txt", "\x1b]0;x\x07公圆\u202e")
    outcome = kanwu("check", ".", "\x1b[2Jgone", "--format", format)
    assert "园" in outcome.out
    assert not set(outcome.out + outcome.err) & set("\x1b\x9b\x07\u202e")


def test_a_terminal_gets_colour_but_not_the_texts_escapes(kanwu, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[1;31m圆" in kanwu("check", "-", stdin="公圆").out
    assert kanwu("fix", "-", stdin="\x1b[2J公圆\n").out == "\ufffd[2J公园\n"
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in kanwu("check", "-", stdin="公圆").out


def test_json_offsets_are_code_points_in_the_decoded_file(kanwu, put):
    source = "# 😀\r\n\r\n去**公**圆"
    put("a.md", source.encode("utf-16"))
    assert json.loads(kanwu("check", "a.md", "--format", "json").out) == {
        "path": "a.md",
        "line": 3,
        "column": 7,
        "start": source.index("圆"),
        "end": len(source),
        "original": "圆",
        "replacement": "园",
        "kind": "spelling",
        "confidence": 0.9,
        "rule": "typo",
        "message": "应为“园”",
        "stage": "",
    }


def test_sarif(kanwu, put):
    put("中 文.txt", "\n去公圆")
    (run,) = json.loads(kanwu("check", ".", "--format", "sarif").out)["runs"]
    (result,) = run["results"]
    assert run["tool"]["driver"]["rules"] == [{"id": result["ruleId"]}]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "%E4%B8%AD%20%E6%96%87.txt"},
        "region": {"startLine": 2, "startColumn": 3, "endLine": 2, "endColumn": 4},
    }


def test_github_escapes_its_separators(kanwu, put):
    put("a,b%\n::error::.txt", "公圆")
    (line,) = kanwu("check", ".", "--format", "github").out.splitlines()
    assert line.startswith("::warning file=a%2Cb%25%0A%3A%3Aerror%3A%3A.txt,line=1,col=2,")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize("name", ["sub/中 文.txt", 'a"\t.txt'])
def test_the_diff_applies_with_git(kanwu, put, encoding, name):
    source = "公圆\r\n公圆\n" + "上面的一行\r\n" * 9 + "公圆\r\n\f中间\n公圆"
    file = put(name, source.encode(encoding))
    diff = kanwu("check", str(Path(name).absolute()), "--format", "diff").data
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=diff, check=True)
    assert file.read_bytes() == source.replace("圆", "园").encode(encoding)


def test_html_keeps_text_as_text(kanwu, put):
    put("<i>.txt", '<script>"公圆"</script>')
    page = kanwu("check", ".", "--format", "html").out
    assert "<script" not in page
    assert "<i>" not in page
    assert "&lt;script&gt;&quot;公" in page
    assert "<del>圆</del><ins>园</ins>" in page
