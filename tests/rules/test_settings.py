from pathlib import Path

import pytest

from kanwu.checker.settings import Settings, make_settings
from kanwu.correctors.replacements import Replacement
from kanwu.errors import KanwuError


def test_none_means_the_default():
    assert make_settings(language=None, only=None, allow=None) == Settings()


def test_a_bare_string_is_one_item():
    settings = make_settings(allow="衣见钟情", only="spelling")
    assert (settings.allow, settings.only) == ({"衣见钟情"}, {"spelling"})


def test_takes_any_iterable_and_paths():
    settings = make_settings(allow=iter([" 幂等\n", ""]), model=Path("models/law"))
    assert (settings.allow, settings.model) == ({"幂等"}, str(Path("models/law")))


@pytest.mark.parametrize(
    "replace", [{"登陆": "登录"}, [("登陆", "登录")], [{"text": "登陆", "to": "登录"}]]
)
def test_forms_of_a_replacement(replace):
    assert make_settings(replace=replace).replace == (Replacement(text="登陆", to="登录"),)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"levle": "cautious"}, "'levle'.*level"),
        ({"level": "strict"}, "'strict'.*cautious, balanced, thorough"),
        ({"only": ["typo"]}, "'typo'.*spelling"),
        ({"only": []}, "only is empty"),
        ({"threads": 0}, "threads"),
        ({"allow": [1]}, "allow must hold strings"),
        ({"allow": Path("words.txt")}, "allow must be a list"),
        ({"replace": ["登陆"]}, "'登陆'"),
        ({"replace": {"": "登录"}}, "either text or pattern"),
        ({"replace": {"登陆": "登\n录"}}, "line break"),
        ({"replace": [{"from": "a", "to": "b"}]}, "'from'.*text, pattern"),
        ({"replace": [{"pattern": "(", "to": ""}]}, "unterminated"),
        ({"replace": [{"pattern": "a", "to": r"\1"}]}, "invalid group"),
    ],
)
def test_errors_name_the_cause(options, message):
    with pytest.raises(KanwuError, match=message):
        make_settings(**options)
