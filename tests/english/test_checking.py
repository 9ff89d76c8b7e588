"""What users rely on in English, through the public interface and the embedded model."""

import io
import subprocess
import sys
import textwrap
from itertools import pairwise

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kanwu
from kanwu import Checker, formats
from kanwu.correctors.english.network import EnglishNetwork
from kanwu.text.edit import apply_edits

FAULTY = (
    "We recieved your letter last week. They lives in a small town near the the sea. "
    "He did not wrote more then ten books, and she would like to buy a apple."
)
FIXED = (
    "We received your letter last week. They live in a small town near the sea. "
    "He did not write more than ten books, and she would like to buy an apple."
)


def corrected(text, **options):
    return apply_edits(text, Checker(**options).check(text))


def test_errors_are_mended_and_named():
    edits = kanwu.check(FAULTY)
    assert apply_edits(FAULTY, edits) == FIXED
    assert [(edit.kind, edit.rule) for edit in edits] == [
        ("spelling", "spelling.misspelt"),
        ("grammar", "grammar.agreement"),
        ("extra", "extra.doubled-word"),
        ("grammar", "grammar.verb-form"),
        ("spelling", "spelling.confusable"),
        ("grammar", "grammar.a-an"),
    ]
    assert all((edit.replacement or edit.original).strip() in edit.message for edit in edits)


def test_a_misspelling_is_mended_to_fit_its_neighbours():
    assert corrected("We swam accross the river.") == "We swam across the river."
    assert corrected("I know wher you live.", writer="learner") == "I know where you live."
    assert corrected("They wher happy.", writer="learner") == "They were happy."


@pytest.mark.parametrize(
    "text",
    [
        FIXED,
        "The colour of the theatre was grey, and we travelled there to apologise.",
        "The color of the theater was gray, and we traveled there to apologize.",
        "Ask Recieve Okonkwo about the getUserNmae function in my_modul.py.",
        "Run `he go home` or see https://example.com/recieve/teh for details.",
        "# Getting Started\n\n- fast startup\n- support for plugins\n\nKnown issues\n",
        "Nous avons une adresse dans la ville. Ich habe eine Adresse in der Stadt.",
        "他把 recieve 写成了 he go home 这样的句子。",
    ],
)
def test_left_alone(text):
    assert kanwu.check(text) == []


def test_a_term_that_the_document_repeats_is_no_typo():
    once = "Each reciever has a name."
    assert kanwu.check(once)
    assert kanwu.check(f"{once}\n\n" * 3)
    assert not kanwu.check(
        f"{once} Start the reciever first. A reciever may stop. Our reciever won."
    )


def test_each_sentence_is_read_in_its_own_language():
    text = "😀他的身体很建康。We recieved it. 请放心。"
    assert corrected(text) == "😀他的身体很健康。We received it. 请放心。"
    assert corrected(text, language="zh") == text.replace("建", "健")
    assert corrected(text, language="en") == text.replace("cie", "cei")


@pytest.mark.parametrize("width", [22, 31, 40, 79])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_hard_wraps_stay_and_change_nothing(width, line_end):
    text = line_end.join(textwrap.wrap(FAULTY, width))
    result = corrected(text)
    assert result.split() == FIXED.split()
    assert result.count(line_end) == text.count(line_end)


def test_curly_quotes():
    text = 'She said, "I dont know if he like it."'
    curly = text.replace('"I', "“I").replace('."', ".”")
    straight_edits, curly_edits = Checker(level="thorough").check_many([text, curly])
    assert apply_edits(text, straight_edits) == 'She said, "I don\'t know if he likes it."'
    assert apply_edits(curly, curly_edits) == "She said, “I don’t know if he likes it.”"
    assert [edit.confidence for edit in straight_edits] == [edit.confidence for edit in curly_edits]


def test_options():
    assert {edit.kind for edit in Checker(only={"spelling"}).check(FAULTY)} == {"spelling"}
    assert "recieved" in corrected(FAULTY, allow=["Recieved"])
    assert corrected(FAULTY, allow=["lives"]) == FIXED.replace("live", "lives")
    assert corrected(FAULTY, disable=["grammar.a-an"]) == FIXED.replace("an apple", "a apple")


def test_levels_and_writers():
    text = "Yesterday I go to shop with my friend and we discuss about many thing for long time."
    counts = [len(Checker(level=level).check(text)) for level in ("cautious", "thorough")]
    assert counts[0] < counts[1]
    assert len(kanwu.check(text)) < len(Checker(writer="learner").check(text))


def test_the_sentence_before_is_read_only_for_a_doubt_that_it_may_settle(monkeypatch):
    tag, read = EnglishNetwork.tag, []

    def noting(self, rows, writer):
        read.extend(len(row.starts) for row in rows)
        return tag(self, rows, writer)

    def most_sentences_in_a_row(text):
        read.clear()
        Checker(writer="learner").check(f"We had a good trip. {text}")
        return max(read)

    monkeypatch.setattr(EnglishNetwork, "tag", noting)
    assert most_sentences_in_a_row("We visited the museum and bought some books.") == 1
    assert most_sentences_in_a_row("We visited the museum and buy some books.") == 2


def test_every_word_of_a_long_sentence_is_read():
    text = "we walked along the river, and we recieved a letter, " * 40
    assert corrected(text, only={"spelling"}) == text.replace("cie", "cei")


def test_a_batch_gives_what_each_text_gives_alone():
    texts = [*FAULTY.split(". "), "他很建康。", "", FAULTY] * 3
    assert list(Checker(threads=2).check_many(texts)) == list(map(kanwu.check, texts))


@pytest.mark.parametrize(
    ("name", "source", "fixed"),
    [
        (
            "a.md",
            "We **recieved** `teh` from the the\nshop.",
            "We **received** `teh` from the\nshop.",
        ),
        ("a.html", "<p>My <b>brother</b> live here.</p>", "<p>My <b>brother</b> lives here.</p>"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nWe recieved\nit.\n", None),
    ],
)
def test_formats(name, source, fixed):
    document = formats.read(source.encode(), name)
    result = document.corrected(document.findings(kanwu.check(document.text))).decode()
    assert result.replace(" \n", "\n") == (fixed or source.replace("cie", "cei"))


def test_word():
    file, saved = docx.Document(), io.BytesIO()
    file.add_paragraph(FAULTY[:9]).add_run(FAULTY[9:]).bold = True
    file.save(saved)
    document = formats.read(saved.getvalue(), "a.docx")
    result = document.corrected(document.findings(kanwu.check(document.text)))
    assert docx.Document(io.BytesIO(result)).paragraphs[0].text == FIXED


def test_chinese_does_not_load_the_english_model():
    code = "import kanwu, sys; kanwu.check('用 the model 训练。'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "kanwu.checker.english" in modules
    assert "kanwu.correctors.english.tagger" not in modules


WORDS = [*FAULTY.split(), *"\n\t,.?“’İß\u0301\u200b\0\ud800\ufffc😀中", "\r\n", "I", "  ", "ﬁ"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(WORDS + [" "] * 40), max_size=40).map("".join))
def test_edits_are_sound_in_any_text(text):
    edits = Checker(level="thorough", writer="learner", language="en").check(text)
    assert all(text[edit.start : edit.end] == edit.original != edit.replacement for edit in edits)
    assert all(one.end <= other.start for one, other in pairwise(edits))


def test_a_and_an_follow_the_sound():
    right = "An honest man took an hour to find a useful and a unique tool with an unusual name."
    wrong = " ".join({"a": "an", "an": "a", "An": "A"}.get(word, word) for word in right.split())
    assert kanwu.fix(wrong) == kanwu.fix(right) == right
    assert kanwu.fix(named := "Then a is an integer, and an SQL query can use it.") == named
