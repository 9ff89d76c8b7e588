"""The design's promises as properties, with the embedded models and both languages at once."""

import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from kanwu import Checker
from kanwu.text.edit import apply_edits

TYPOS = {
    "服务质亮": "我们要不断提高服务质亮。",
    "的的": "这是我们共同的的责任。",
    "經厭": "我們要認真總結經厭。",
    "recieve": "We did not recieve the letter. ",
    "the the": "She is at the the station. ",
}
UNTOUCHABLE = [" https://example.com/recieve?q=质亮 ", " `the the 服务质亮` ", " teh@example.com "]
NOISE = [
    "\n",
    "\r\n",
    "\n\n",
    " ",
    "\t",
    "\u3000",
    "“",
    '"',
    "😀",
    "𠮷",
    "é",
    "2024",
    ",",
    "\ud83d",
]
TEXTS = st.lists(st.sampled_from([*TYPOS.values(), *UNTOUCHABLE, *NOISE]), max_size=6).map("".join)
OPTIONS = st.fixed_dictionaries(
    {
        "level": st.sampled_from(["cautious", "balanced", "thorough"]),
        "writer": st.sampled_from(["native", "learner"]),
    }
)
few = settings(max_examples=20)


def changes_inside(edits, text, word):
    spans = [match.span() for match in re.finditer(re.escape(word), text)]
    return any(edit.start < end and start < edit.end for edit in edits for start, end in spans)


@few
@given(TEXTS, OPTIONS)
def test_edits_are_in_place_and_spare_what_is_not_prose(text, options):
    edits = Checker(**options).check(text)
    assert all(text[edit.start : edit.end] == edit.original != edit.replacement for edit in edits)
    assert all(a.end <= b.start for a, b in pairwise(edits))
    assert not any(changes_inside(edits, text, each.strip()) for each in UNTOUCHABLE)
    kept = re.compile("[\r\n0-9😀\ud83d]")
    assert kept.findall(apply_edits(text, edits)) == kept.findall(text)


@few
@given(TEXTS, st.sampled_from(list(TYPOS)), OPTIONS)
def test_the_user_has_the_last_word(text, word, options):
    text = f"{TYPOS[word]}\n\n{text}"
    assert not changes_inside(Checker(allow=[word], **options).check(text), text, word)
    assert (
        Checker(replace={word: "※"}, **options)
        .fix(text)
        .startswith(TYPOS[word].replace(word, "※").strip())
    )


@few
@given(TEXTS, st.sampled_from(["服务质亮", "recieve"]), st.integers(0, 300))
def test_the_end_of_a_text_is_read(text, word, copies):
    # A word that the text uses elsewhere may be a term.
    text = text.replace(word, "") + "\n\n" + "今天天气很好。\n\n" * copies
    edits = Checker().check(text + TYPOS[word])
    assert any(edit.start >= len(text) for edit in edits)


def test_threads_and_processes_give_the_same_edits():
    texts = [f"{at}. {text}" for at in range(4) for text in TYPOS.values()]
    checker = Checker(allow=["的的"], replace={"station": "stop"})
    with ThreadPoolExecutor(5) as threads:
        shared = list(threads.map(checker.check, texts))
    assert shared == list(checker.check_many(texts))
    assert [bool(edits) for edits in shared[:5]] == [True, False, True, True, True]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        assert list(processes.map(checker.check, texts, chunksize=10)) == shared
