from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kanwu.correctors.punctuation import RULES, find
from kanwu.text.edit import OPAQUE, apply_edits

LEVELS = ["cautious", "balanced", "thorough"]

MENDED = [
    ("half-width", "今天天气很好,我们去公园。", "今天天气很好，我们去公园。"),
    ("half-width", "你吃饭了吗?我还没有!", "你吃饭了吗？我还没有！"),
    ("half-width", "他说: “先休息; 再出发。”", "他说：“先休息；再出发。”"),
    ("half-width", "产量增长了5%,利润却下降了。", "产量增长了5%，利润却下降了。"),
    ("half-width", "今天天氣很好,\r\n我們去公園。", "今天天氣很好，\r\n我們去公園。"),
    ("half-width-mixed", "开会时间:12:30。", "开会时间：12:30。"),
    ("half-width-mixed", "请先填写主机:端口。", "请先填写主机：端口。"),
    ("full-stop", "我们明天再讨论. 今天先到这里.", "我们明天再讨论。今天先到这里。"),
    ("brackets", "请参考附录(第二版)的说明。", "请参考附录（第二版）的说明。"),
    ("brackets-spaced", "请参考附录 (第二版) 的说明。", "请参考附录（第二版）的说明。"),
    ("straight-quotes", '这就是所谓的"内卷"现象。', "这就是所谓的“内卷”现象。"),
    ("straight-quotes", '這就是所謂的"內捲"現象。', "這就是所謂的「內捲」現象。"),
    ("mismatched", "请参考附录（第二版)的说明。", "请参考附录（第二版）的说明。"),
    ("mismatched", "这就是所谓的”内卷“现象。", "这就是所谓的“内卷”现象。"),
    ("mismatched", '这就是所谓的“内卷"现象。', "这就是所谓的“内卷”现象。"),
    ("unclosed", "他说：“今天不去了。", "他说：“今天不去了。”"),
    (
        "unclosed",
        "他說：「今天不去了。\n\n她說：「好。」",
        "他說：「今天不去了。」\n\n她說：「好。」",
    ),
    ("unclosed", "结果见下表（单位为万元。", "结果见下表（单位为万元）。"),
    ("unclosed", "我读过《红楼梦，很喜欢。", "我读过《红楼梦》，很喜欢。"),
    ("unopened", "他说：今天不去了。”", "他说：“今天不去了。”"),
    ("unopened", "结果见下表）。", "结果见下表。"),
    ("doubled", "天晴了，，我们走吧。", "天晴了，我们走吧。"),
    ("doubled", "天晴了,，我们走吧。", "天晴了，我们走吧。"),
    ("stacked", "我们走吧。。", "我们走吧。"),
    ("stacked", "我们走吧，。", "我们走吧。"),
    ("emphasis", "太好了！！！！！", "太好了！！！"),
    ("ellipsis", "他想了想。。。还是算了...", "他想了想……还是算了……"),
    ("list-comma", "我买了苹果，香蕉，橘子和葡萄。", "我买了苹果、香蕉、橘子和葡萄。"),
    ("list-comma", "他去過北京，上海，廣州等地。", "他去過北京、上海、廣州等地。"),
    ("list-comma", "\ud800你看，苹果，香蕉，橘子等。", "\ud800你看，苹果、香蕉、橘子等。"),
    ("clause-comma", "他很想去、但是没有时间。", "他很想去，但是没有时间。"),
    ("clause-comma", "首先、要通读教材。", "首先，要通读教材。"),
    ("list-end", "他去过北京、上海、和广州。", "他去过北京、上海和广州。"),
    ("rough-number", "路上要走三、四天。", "路上要走三四天。"),
    ("quoted-list", "我读过《春》、《背影》。", "我读过《春》《背影》。"),
]

RIGHT = [
    "总价为3,500.00元，比分是3:2，会议在12:30开始。",
    "配比为水:米=2:1，时间写成时:分:秒。",
    "详情见https://example.com/a,b?q=中文，或写信给a.b@example.com。",
    "请运行`打印(甲,乙)`，再调用 f(甲,乙) 函数。",
    f"调用{OPAQUE},{OPAQUE}即可，{OPAQUE}:{OPAQUE}也行。",
    'print("你好,世界")',
    '{"姓名":"张三","城市":"北京,上海"}',
    "```\n你好,世界\n```",
    "SELECT 姓名,年龄 FROM 学生;",
    "姓名,性别,城市\n张三,男,北京\n李四,女,上海",
    "多个值用英文逗号隔开，如苹果,香蕉。",
    "[1] 张三,李四. 汉语标点研究[J]. 语言学报, 2020.",
    "今天真开心:) 明天见;-) 好累:( 你呢：）",
    "气死我了(╯°□°）╯︵ ┻━┻ 真棒o(∩_∩)o",
    "步骤如下：1）打开；2) 关闭；a）重启；三）完成。",
    "1.打开电源\n一.概述\n2,然后关闭",
    "请打开说明文件.txt，作者是约翰.史密斯，平台是微软的.NET。",
    "售价$5（原价$10），公式是$甲,乙$。",
    "图 3-1: 系统结构",
    '这是"一个被\r\n分开的词"和"另\r\n一个词"。',
    "取值范围是[0,1）或（0,1]。",
    "I have been to 北京, 上海, and 广州. Have you?",
    "今日は晴れ,明日は雨です。「行きます,と言った。",
    "他用的是Yahoo!邮箱，文件在C:盘。",
    '这里有27"显示器和32"电视，屏幕是5”的。',
    "这是’96年会，It’s 很好。",
    "左括号写作“（”，右引号写作（”）。",
    "他写道：\n\n“第一段话。\n\n“第二段话。\n\n“最后一段话。”",
    "他写道：“第一段话。\n\n第二段话。\n\n最后一段话。”",
    "他寫道：\n「第一段話。\n「最後『一段』話。」",
    "这是一个（被硬换\n行分开的）括号。",
    "“我们明天再去。",
    "后天就回来。”他说。",
    "真的吗？！太好了！！！他想了想……",
    "我们热爱自由、民主、和平，发展第二、三产业。",
    "天亮了，鸟叫了，大家都起床了。",
    "这是一些有用、但是少有人知的技巧。",
    "它们或大、或小、或圆。",
]


@pytest.mark.parametrize(("name", "text", "fixed"), MENDED)
def test_each_rule_mends_from_its_least_level(name, text, fixed):
    rule = f"punctuation.{name}"
    least = LEVELS.index(RULES[rule].level)
    for level in LEVELS[least:]:
        edits = find(text, level)
        assert apply_edits(text, edits) == fixed
        assert {edit.rule for edit in edits} == {rule}
    for level in LEVELS[:least]:
        assert find(text, level) == []
    assert find(fixed, "thorough") == []


def test_every_rule_has_an_example():
    assert {f"punctuation.{name}" for name, _, _ in MENDED} == set(RULES)


@pytest.mark.parametrize("text", RIGHT)
def test_silent_on(text):
    assert find(text, "thorough") == []


def test_a_disabled_rule_does_not_hide_another():
    text = "我买了苹果,香蕉,橘子和葡萄。"
    edits = find(text, "balanced", {"punctuation.list-comma"})
    assert apply_edits(text, edits) == "我买了苹果，香蕉，橘子和葡萄。"


PIECES = [
    *'，。、：？！,.:;?!“”‘’「」（）()《》"` \n\r1a和等说',
    *("天气", "苹果", "三", "四天", "http://a.cn/", OPAQUE, "\ud800", "𠮷"),
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text())
def test_edits_are_ordered_and_touch_only_marks(text):
    edits = find(text, "thorough")
    for edit in edits:
        assert text[edit.start : edit.end] == edit.original != edit.replacement
        assert not any(c.isalnum() or c in f"\r\n{OPAQUE}" for c in edit.original)
    assert all(a.end <= b.start for a, b in pairwise(edits))
