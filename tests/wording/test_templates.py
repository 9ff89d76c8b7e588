import json
import pickle
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kanwu import Checker
from kanwu.checker.config import read_config
from kanwu.cli import run
from kanwu.correctors.corrector import Change, apply_changes
from kanwu.correctors.manifest import EMBEDDED
from kanwu.correctors.redundancy.choice import choose
from kanwu.correctors.redundancy.patterns import Pattern
from kanwu.correctors.redundancy.templates import load_templates, read_templates
from kanwu.errors import KanwuError
from kanwu.text.edit import apply_edits
from kanwu.text.script import simplified_reading

TEMPLATES = load_templates([])
OWN = "yuji\tbalanced\tstyle\t{预计}…[有望]\t两个词都表示推测\t预计明年有望通车。\n"


def fixed(text, **options):
    return apply_edits(text, Checker(**{"only": ["redundancy"], **options}).check(text))


def write(folder, text, encoding="utf-8"):
    path = folder / "own.tsv"
    path.write_bytes(text.encode(encoding))
    return path


def test_each_template_mends_its_own_example():
    def mends(template):
        template.pattern.validate()
        reading = simplified_reading(template.example)
        repairs = [choose(reading, template, match) for match in template.matches(reading)]
        changes = [Change(*span, "", 1) for span in next(filter(None, repairs), [])]
        return changes and not any(template.matches(apply_changes(reading, changes)))

    assert [each.id for each in TEMPLATES if not mends(each)] == []


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("他大约三十岁左右。", "他大约三十岁。"),
        ("观众超过 50,000 人以上。", "观众超过 50,000 人。"),
        ("事故的原因是由于司机疲劳驾驶造成的。", "事故的原因是司机疲劳驾驶。"),
        ("😀 這些選手終於凱旋而歸。", "😀 這些選手終於凱旋。"),
        (
            "大家都知道，这次停电的原因是线路老化造\n成的。",
            "大家都知道，这次停电的原因是线路老化\n。",
        ),
    ],
)
def test_repairs(text, right):
    assert fixed(text) == right


@pytest.mark.parametrize(
    "text",
    [
        "这项改造每年可节约三百吨左右。",
        "学校附近五公里左右没有医院。",
        "他大约三点到，左右都是朋友。",
        "近十多年来变化很大。",
        "事故的原因是什么造成的？",
        "原因是暴雨造成的滑坡。",
        "增速超过5%左右的预期目标。",
        "“凯旋而归”是一种常见的说法。",
        "请看《凯旋而归的人们》。",
    ],
)
def test_right_text_is_left(text):
    assert fixed(text, level="thorough") == text


def test_levels():
    firm, mild = "他大约三十岁左右。", "这个问题涉及到很多部门。"
    assert fixed(firm, level="cautious", writer="learner") == firm == Checker().fix(firm)
    assert fixed(mild) == mild
    assert (
        fixed(mild, level="thorough") == fixed(mild, writer="learner") == "这个问题涉及很多部门。"
    )


def test_messages_tell_style_from_grammar_in_the_script_of_the_text():
    style, grammar = Checker().check("觀眾大約三千人左右。\n\n我们要防止类似事故不再发生。")
    assert (style.kind, style.rule) == ("redundancy", "redundancy.dayue-zuoyou")
    assert "大約三千人左右" in style.message
    assert "風格" in style.message
    assert "语病" in grammar.message


@pytest.mark.parametrize(
    "options",
    [
        {"allow": ["凯旋而归"]},
        {"only": ["spelling"]},
        {"disable": ["redundancy.kaixuan-ergui"]},
        {"disable": ["redundancy"]},
    ],
)
def test_the_settings_have_the_last_word(options):
    assert fixed("健兒們凱旋而歸。") == "健兒們凱旋。"
    assert fixed("健兒們凱旋而歸。", **options) == "健兒們凱旋而歸。"


def test_half_a_repair_is_not_made():
    text = "事故的原因是由于司机疲劳驾驶造成的。"
    assert "由于" in fixed(text, allow=["造成"], disable=["redundancy.yuanyin-yinwei"])


def test_a_mistyped_id_names_the_nearest():
    with pytest.raises(KanwuError, match=r"nearest is redundancy\.kaixuan-ergui"):
        Checker(disable=["redundancy.kaixuan-erhui"])


def test_templates_work_beside_a_model_with_no_ngrams(tmp_path):
    for file in [*EMBEDDED.glob("small.*"), EMBEDDED / "vocab.json"]:
        (tmp_path / file.name).write_bytes(file.read_bytes())
    manifest = {"format": 1, "corrector": {"type": "tagger", "tagger": "small"}}
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    text = "他大约三十岁左右，身体很建康。"
    assert fixed(text, model=tmp_path, only=None) == "他大约三十岁，身体很健康。"


def test_the_language_model_overrules_a_repair_that_would_not_read(tmp_path):
    own = write(tmp_path, "a\tbalanced\tstyle\t{亲眼}[目睹]\t理由")
    assert fixed("他亲眼目睹了这一切。", templates=own) == "他目睹了这一切。"


def test_established_usage_is_left_unless_the_template_is_the_users_own(tmp_path):
    text = "不要对自己过于苛求。"
    assert fixed("他对下属过于苛求。", level="thorough") == "他对下属苛求。"
    assert fixed(text, level="thorough") == text
    own = write(tmp_path, "a\tthorough\tstyle\t[过于]苛求\t理由")
    assert fixed(text, level="thorough", templates=own) == "不要对自己苛求。"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (OWN, "utf-8"),
        ("id\tlevel\tfault\tpattern\treason\texample\r\n\t\t\r\n" + OWN, "utf-16"),
        ("# 注释\n" + OWN.replace("\t", "  "), "gb18030"),
        ("@猜 = 預計|估計\n" + OWN.replace("{预计}…[有望]", "｛@猜｝……【有望】"), "utf-8-sig"),
    ],
)
def test_own_templates_as_people_save_them(tmp_path, text, encoding):
    checker = Checker(templates=[write(tmp_path, text, encoding)])
    (edit,) = pickle.loads(pickle.dumps(checker)).check("新线预计年底有望开通。")
    assert edit.rule == "redundancy.yuji"


def test_an_own_template_displaces_the_built_in_one(tmp_path):
    own = write(tmp_path, "sheji-dao\tbalanced\tstyle\t涉及[到]\t本刊不用\n")
    (edit,) = Checker(templates=own).check("这个问题涉及到很多部门。")
    assert "本刊不用" in edit.message


def test_own_templates_from_the_settings_file_and_the_flag(tmp_path, capsys):
    own = write(tmp_path, OWN)
    (tmp_path / "set.toml").write_text('templates = ["own.tsv"]\ndisable = ["redundancy.yuji"]')
    assert read_config(tmp_path / "set.toml").settings.templates == (str(own),)
    (tmp_path / "文.txt").write_text("新线预计年底有望开通。", "utf-8")
    assert run(["check", str(tmp_path / "文.txt"), "--templates", str(own)]) == 1
    assert "redundancy.yuji" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("balanced", "cautious", "level must be"),
        ("\tstyle\t", "\t", "fault must be"),
        ("[有望]", "有望", "part to delete"),
        ("[有望]", "[有望", "unexpected '\\['"),
        ("…", ".*", "a gap is"),
        ("…", "…的…的…的…", "may be gaps"),
        ("{预计}", "{@无}", "not defined"),
        ("[有望]", "[maybe]", "not a Chinese word"),
        ("明年有望", "明年", "its example"),
        ("\n", "\n" + OWN, "used twice"),
        ("\t", ",", "with tabs"),
    ],
)
def test_a_wrong_template_names_its_line(tmp_path, old, new, cause):
    with pytest.raises(KanwuError, match=rf"own\.tsv:\d: .*{cause}"):
        read_templates(write(tmp_path, OWN.replace(old, new)))


@given(st.text("[]{}()|!<~…#^$@大约左右，-“%1 ", max_size=12))
def test_any_pattern_is_refused_or_deletes_only_inside_its_match(text):
    try:
        pattern = Pattern("[大]" + text, {})
        pattern.validate()
    except KanwuError:
        return
    for runs, repairs in pattern.matches("大约0左右，大大约左"):
        assert all(any(a <= start < end <= b for a, b in runs) for r in repairs for start, end in r)


PIECES = ["大约", "超过", "30", "三十", "岁", "左右", "多", "凯旋而归", "，", "。", "\n", " ", "😀"]


@settings(max_examples=25)
@given(st.lists(st.sampled_from(PIECES), max_size=90).map("".join))
def test_edits_are_sorted_deletions_at_true_offsets(text):
    edits = Checker(only=["redundancy"], level="thorough").check(text)
    assert all(text[e.start : e.end] == e.original and e.original.isalpha() for e in edits)
    assert all(not e.replacement for e in edits)
    assert all(a.end <= b.start for a, b in pairwise(edits))
