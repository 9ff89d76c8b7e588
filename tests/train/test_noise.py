import json
import lzma
import subprocess
import sys
from collections import Counter
from random import Random

import pytest
import rjieba
from hypothesis import given
from hypothesis import strategies as st

from kanwu.cli import run
from kanwu.train.noise import confusions, slips
from kanwu.train.noise.errors import align
from kanwu.train.noise.masking import MASK_MARK, MASKINGS
from kanwu.train.noise.noiser import SHARES, Noiser, replacing
from kanwu.train.noise.survey import coverage, estimate_shares, find_slips

TEXT = "我们应该认真学习科学知识，积极参加学校组织的各种活动，并且在生活中帮助需要照顾的老人。"
PIECES = st.sampled_from([*rjieba.cut(TEXT), " ", "GPU", "3.5", "😀", "𠮷", "、", "\n"])


def mine(sentences):
    return confusions.Mined(find_slips(sentences))


@given(st.lists(PIECES).map("".join), st.integers(), st.floats(0, 0.3))
def test_fixes_undo_the_errors_and_only_chinese_changes(clean, seed, rate):
    faulty = Noiser().plant(clean, Random(seed), rate)
    assert faulty.fixed == clean
    assert all(faulty.text[fix.start : fix.end] != fix.right for fix in faulty.fixes)
    assert faulty.text.encode("ascii", "ignore") == clean.encode("ascii", "ignore")


@given(st.text("天地人和", max_size=12), st.text("天地人和", max_size=12))
def test_alignment_leads_to_the_target(source, target):
    faulty = align(source, target)
    assert faulty.fixed == target
    for start, end, right, _ in faulty.fixes:
        assert start == end or len(right) in (0, end - start)


def test_rate_and_shares_are_met():
    noiser, random = Noiser({"sound": 2, "homophone": 1, "order": 1}), Random(0)
    kinds = Counter(fix.kind for _ in range(1000) for fix in noiser.plant(TEXT, random).fixes)
    words = sum(word not in "，。" for word in rjieba.cut(TEXT, False))
    assert kinds.total() / (1000 * words) == pytest.approx(0.1, abs=0.007)
    assert kinds["homophone"] / kinds.total() == pytest.approx(0.25, abs=0.03)
    assert kinds["order"] / kinds.total() == pytest.approx(0.25, abs=0.03)


def test_every_kind_is_planted():
    noiser, random = Noiser(mined=mine([align("应刻", "应该")])), Random(0)
    assert {fix.kind for _ in range(400) for fix in noiser.plant(TEXT, random).fixes} == {*SHARES}


def test_replacing_kinds_keep_the_length():
    noiser, random = Noiser(replacing(SHARES)), Random(0)
    assert {len(noiser.plant(TEXT, random, 0.3).text) for _ in range(200)} == {len(TEXT)}


def test_urls_and_code_are_left_alone():
    clean, random = "请看 https://example.com/中文页面 和 `变量名称` 的说明。", Random(0)
    for _ in range(50):
        assert "`变量名称`" in Noiser().plant(clean, random, 0.3).text


@pytest.mark.parametrize(
    ("choices", "right", "wrong"),
    [
        (confusions.same_sound, "在", "再"),
        (confusions.same_sound, "地", "的"),
        (confusions.accent, "知", "资"),
        (confusions.wrong_key, "好", "高"),
        (confusions.same_shape, "未", "朱"),
        (confusions.homophones, "权利", "权力"),
        (confusions.kin, "发现", "发生"),
    ],
)
def test_confusion_sets(choices, right, wrong):
    assert wrong in choices(right).items
    assert right not in choices(right).items


def test_shares_and_coverage_of_real_errors():
    real = [
        align("我再家里", "我在家里"),
        align("我们们走吧", "我们走吧"),
        align("他欢喜读书", "他喜欢读书"),
        align("一只猫桌", "一只猫咪"),
    ]
    nothing = mine([])
    assert estimate_shares(real, nothing) == dict.fromkeys(
        ["sound", "repeat", "order", "random"], 0.25
    )
    assert coverage(real, nothing)["any"] == 0.5
    assert coverage(real, mine(real[3:]))["any"] == 1


def test_table_of_slips(tmp_path):
    (tmp_path / "pairs.tsv").write_text("我再家\t我在家\n他载家\t他在家\n", "utf-8")
    assert slips.build([tmp_path / "pairs.tsv"]) == "在\t再载\n"
    assert ("在", "再") in slips.known_slips()


def test_replacement_strategy_has_the_papers_shares():
    noiser, random = Noiser(), Random(0)
    planted = [MASKINGS["crs"].plant(TEXT, random, noiser) for _ in range(600)]
    kinds = Counter(fix.kind for faulty in planted for fix in faulty.fixes)
    assert kinds.total() / (600 * (len(TEXT) - 3)) == pytest.approx(0.23, abs=0.01)
    shares = {kind: count / kinds.total() for kind, count in kinds.items()}
    wanted = {"keep": 0.35, "confused": 0.3, "mask": 0.3, "random": 0.05}
    assert shares == pytest.approx(wanted, abs=0.02)
    assert sum(faulty.text.count(MASK_MARK) for faulty in planted) == kinds["mask"]


def noise(capsys, *arguments):
    code = run(["noise", *map(str, arguments)])
    return code, *capsys.readouterr()


def test_command_gives_the_same_pairs_however_the_text_is_saved(tmp_path, capsys):
    text = f"{TEXT}\n\n{TEXT[:13]}\n{TEXT[13:]}\n"
    files = {
        "a.txt": text.encode(),
        "b.txt": text.replace("\n", "\r\n").encode("gb18030"),
        "c.txt.xz": lzma.compress(text.encode()),
        "d.md": f"```\n代码里的文字\n```\n\n{text}".encode(),
    }
    outputs = set()
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        outputs.add(noise(capsys, tmp_path / name)[1])
    (output,) = outputs
    pairs = [json.loads(line) for line in output.splitlines()]
    assert [pair["targets"] for pair in pairs] == [[TEXT]] * 2
    assert any(pair["source"] != TEXT for pair in pairs)
    assert noise(capsys, tmp_path / "a.txt", "--seed", 1)[1] != output
    assert noise(capsys, tmp_path, "--copies", 3)[1].count("\n") == 24


def test_command_reports_coverage(data, capsys):
    code, _, report = noise(capsys, "--dev", data / "dev.jsonl")
    assert code == 0
    assert "sets cover: any 9" in report


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [("only English", [], "no Chinese sentence"), (TEXT, ["--rate", "10"], "--rate must be")],
)
def test_command_refuses(tmp_path, capsys, content, flags, message):
    (tmp_path / "a.txt").write_text(content, "utf-8")
    code, _, error = noise(capsys, tmp_path / "a.txt", *flags)
    assert code == 2
    assert message in error


def test_another_process_plants_the_same_errors_without_torch(tmp_path, capsys):
    (tmp_path / "a.txt").write_text(TEXT * 20, "utf-8")
    script = (
        "import sys; from kanwu.cli import run; run(['noise', '-']); "
        "assert 'torch' not in sys.modules"
    )
    piped = subprocess.run(
        [sys.executable, "-c", script], input=(TEXT * 20).encode(), capture_output=True, check=True
    )
    assert piped.stdout.decode() == noise(capsys, tmp_path / "a.txt")[1]
