import pytest
from hypothesis import given
from hypothesis import strategies as st

from kanwu.text.chars import is_han
from kanwu.text.sentences import passages, sentences
from kanwu.text.tokens import MAX_TOKENS


@pytest.mark.parametrize(
    "parts",
    [
        ["他说：“走吧。”", "我们就走了！", "然后呢"],
        ["见https://example.com/a?b=中文，好吗？", "好。"],
        ["明天上午九点在三楼会\n议室开会，请准时。"],
        ["请带上\r\n身份证。"],
        ["如果下雨，\n运动会就改在下个星期五的上午举行。"],
    ],
)
def test_sentences_of_running_text(parts):
    text = "".join(parts)
    assert [text[start:end] for start, end in sentences(text)] == parts


@pytest.mark.parametrize(
    "lines",
    [
        ["会议通知", "明天上午九点在三楼会议室开会，请准时。"],
        ["请带上这些东西：", "身份证。"],
        ["1. 核对报名表", "2. 缴费。"],
        ["苹果", "香蕉", "橘子"],
        ["明天上午九点在三楼会议室开会", "\u3000\u3000请准时。"],
    ],
)
def test_headings_and_items_stand_alone(lines):
    text = "\n".join(lines)
    assert [text[start:end] for start, end in sentences(text)] == [s.strip() for s in lines]


def test_a_blank_line_always_ends_a_sentence():
    assert len(list(sentences("明天开会，\n\n请准时。"))) == 2


PIECES = st.sampled_from(["字" * 90, "我们", "，", "。", "\n", "\r\n", " ", "word", "”"])


@given(st.lists(PIECES | st.text(max_size=3), max_size=30).map("".join))
def test_each_chinese_character_is_owned_once_by_a_passage_that_fits(text):
    owned = []
    for passage in passages(text):
        assert passage.start <= passage.own_start < passage.own_end <= passage.end
        assert passage.end - passage.start <= MAX_TOKENS - 2
        owned += [at for at in range(passage.own_start, passage.own_end) if is_han(text[at])]
    assert owned == [at for at, char in enumerate(text) if is_han(char)]
