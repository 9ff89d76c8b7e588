import pytest

from kanwu.checker.config import allow_word, find_config, read_config
from kanwu.checker.settings import make_settings
from kanwu.errors import KanwuError


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def test_the_nearest_file_with_kanwu_settings_wins(tmp_path):
    write(tmp_path / "kanwu.toml", 'level = "thorough"\nexclude = ["build/"]')
    write(tmp_path / "a/pyproject.toml", "[tool.other\n")
    write(tmp_path / "b/pyproject.toml", '[tool.kanwu]\nwriter = "learner"')
    outer = find_config(tmp_path / "a/deep/文.md")
    assert (outer.root, outer.settings.level, outer.exclude) == (tmp_path, "thorough", ("build/",))
    assert find_config(tmp_path / "b/../文.md") is outer
    assert find_config(tmp_path / "b").settings == make_settings(writer="learner")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_lists_come_from_files_beside_the_settings(tmp_path, encoding):
    write(
        tmp_path / "w/a.txt",
        "# 我们的词\r\n幂等\t术语\r\n\r\n云图，微服务\r\n时序库 3 n\r\n",
        encoding,
    )
    write(
        tmp_path / "w/r.txt", '错误\t正确\r\n登陆\t登录\t我们的用语\r\n"帐号"\t"账号"\r\n', encoding
    )
    (tmp_path / "law").mkdir()
    keys = 'model="law"\nallow=["衣见"]\nallow-files=["w/a.txt"]\nreplace-files=["w/r.txt"]'
    settings = read_config(write(tmp_path / "kanwu.toml", keys, encoding)).settings
    assert settings.allow == {"衣见", "幂等", "云图", "微服务", "时序库"}
    assert [(r.text, r.to, r.message) for r in settings.replace] == [
        ("登陆", "登录", "我们的用语"),
        ("帐号", "账号", ""),
    ]
    assert settings.model == str(tmp_path / "law")


def test_flags_add_to_lists_and_override_the_rest(tmp_path):
    keys = 'level = "thorough"\nwriter = "learner"\nallow = ["甲"]'
    config = read_config(write(tmp_path / "kanwu.toml", keys))
    merged = make_settings(**config.options(level="cautious", writer=None, allow="乙丙"))
    assert merged == make_settings(level="cautious", writer="learner", allow=["甲", "乙丙"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("alow = []", "kanwu.toml: unknown key 'alow'.*allow-files"),
        ("level = 3", "kanwu.toml: unknown level 3"),
        ('disable = ["punctuation.coma"]', "kanwu.toml: unknown rule 'punctuation.coma'"),
        ("exclude = 3", "exclude"),
        ("allow = [“甲”]", "not valid TOML.*line 1"),
        ('glossary-files = ["gone.txt"]', "gone.txt: No such file"),
        ('replace-files = ["arrows.txt"]', "arrows.txt:1: expected the wrong form"),
        ('replace-files = ["turned.txt"]', "turned.txt:1: the wrong form must be in the first"),
    ],
)
def test_errors_name_the_file_and_the_cause(tmp_path, text, message):
    write(tmp_path / "arrows.txt", "登陆 -> 登录")
    write(tmp_path / "turned.txt", "正确 错误\n登录 登陆")
    write(tmp_path / "kanwu.toml", text)
    with pytest.raises(KanwuError, match=message):
        find_config(tmp_path)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("kanwu.toml", '# ours\n[replace]\n"登陆" = "登录"\n'),
        ("kanwu.toml", '# ours\nallow = "甲"\n'),
        ("pyproject.toml", '# ours\r\n[tool.kanwu]\r\nallow = ["甲"]\r\n[tool.ruff]\r\n'),
    ],
)
def test_allowing_a_word_keeps_the_rest_of_the_file(tmp_path, name, text):
    file = write(tmp_path / name, text)
    before = find_config(tmp_path).settings
    assert allow_word(tmp_path / "docs/a.md", '衣"见') == file
    after = find_config(tmp_path).settings
    assert (after.allow, after.replace) == (before.allow | {'衣"见'}, before.replace)
    assert file.read_text("utf-8").startswith("# ours")


def test_allowing_a_word_starts_a_file_at_the_top_of_the_repository(tmp_path):
    (tmp_path / ".git").mkdir()
    document = write(tmp_path / "docs/a.md", "")
    assert allow_word(document, "衣见") == tmp_path / "kanwu.toml"
    assert find_config(document).settings.allow == {"衣见"}
