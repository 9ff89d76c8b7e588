import re

from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.types import Position

from kanwu.lsp.positions import Lines

_SIZES = {"utf-8": (1, 3, 4), "utf-16": (1, 1, 2), "utf-32": (1, 1, 1)}


@given(st.text("a中😀\r\n\f\u2028", max_size=30), st.sampled_from(list(_SIZES)), st.data())
def test_offsets_and_positions_agree_with_a_plain_count(text, encoding, data):
    def counted(offset):
        *above, line = re.split("\r\n|\r|\n", text[:offset])
        sizes = (_SIZES[encoding][(char > "\x7f") + (char > "\uffff")] for char in line)
        return Position(len(above), sum(sizes))

    offsets = st.sampled_from([n for n in range(len(text) + 1) if text[n - 1 : n + 1] != "\r\n"])
    spans = data.draw(st.lists(st.tuples(offsets, offsets)))
    lines = Lines(text, encoding)
    for span, found in zip(spans, lines.ranges(spans), strict=True):
        assert (found.start, found.end) == tuple(map(counted, span))
        assert (lines.offset(found.start), lines.offset(found.end)) == span


def test_a_position_past_the_end_stands_for_the_end():
    lines = Lines("一二\r\n三", "utf-16")
    assert [lines.offset(Position(*at)) for at in [(0, 9), (1, 9), (5, 0)]] == [2, 5, 5]
