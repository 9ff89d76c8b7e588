import pytest

from kanwu import KanwuError, formats

SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<font color="red">我们</font>去
公圆
2
00:00:02,100 --> 00:00:03,000

大家很高心
Everyone is happy

3
00:01:00,000 --> 00:01:01,000
第二天
"""
VTT = """WEBVTT 公圆

NOTE 公圆

公圆
00:01.000 --> 00:02.000 align:start
<v 公圆>去公<00:01.500>圆&amp;<ruby>山<rt>公圆</rt></ruby>

NOTE 公圆
"""
ASS = """[Script Info]
Title: 公圆

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:01.00,0:00:02.00,主,,0,0,0,,公圆
Dialogue: 0,0:00:01.00,0:00:02.00,主,公圆,0,0,0,,{\\fn公圆}走,去公{\\b1}圆\\N好吗
Dialogue: 0,0:00:02.00,0:00:03.00,主,公圆,0,0,0,,好
Dialogue: 0,0:00:03.00,0:00:04.00,招牌,,0,0,0,,{\\p1}m 0 0 l 1 1{\\p0}入口
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "source", "prose", "changes"),
    [
        ("a.srt", SRT, "我们去 公圆 大家很高心\nEveryone is happy\n\n第二天", 2),
        ("a.vtt", VTT, "去公圆&山", 1),
        ("a.ass", ASS, "走,去公圆 好吗 好\n\n入口", 1),
    ],
    ids=["srt", "vtt", "ass"],
)
def test_only_speech_is_read_and_near_cues_run_on(fix, name, source, prose, changes, line_end):
    source = source.replace("\n", line_end)
    assert formats.read(source.encode(), name).text == prose
    assert sum(a != b for a, b in zip(source, fix(name, source), strict=True)) == changes


def test_an_edit_neither_empties_a_line_nor_adds_a_tag(fix):
    assert fix("a.srt", SRT, {"第二天": "", "高心": "<b>"}) == SRT


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("a.srt", "只是文字", "no line of times"),
        ("a.ass", SRT, r"no \[Events\]"),
        ("a.ass", "[Events]\nDialogue: 0,0:00:01.00", "line 2"),
    ],
)
def test_what_is_not_subtitles_is_refused(name, source, cause):
    with pytest.raises(KanwuError, match=cause):
        formats.read(source.encode(), name)
