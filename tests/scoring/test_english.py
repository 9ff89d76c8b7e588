import json
import sys
from importlib.util import find_spec

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kanwu import errors
from kanwu.cli import run
from kanwu.errors import KanwuError
from kanwu.scoring.blocks import Block, Mark
from kanwu.scoring.bootstrap import gain_interval, interval
from kanwu.scoring.counts import Counts
from kanwu.scoring.english import annotation
from kanwu.scoring.english.max_match import max_match
from kanwu.scoring.english.references import EnglishSet
from kanwu.scoring.english.tokens import detokenise, essay_block, tokenise_like
from kanwu.scoring.essays import Correction, Essay, in_order
from kanwu.scoring.pairs import Pair, read_pairs

needs_spacy = pytest.mark.skipif(not find_spec("errant"), reason="needs the errant extra")
needs_parser = pytest.mark.skipif(
    not (find_spec("errant") and find_spec(annotation.MODEL)), reason="needs spaCy's English model"
)

TEXT = "Yesterday he go to  shop. Mr. Li was there , too.\n\nthey was happy"
EDITS = [[13, 15, "went"], [19, 19, "the"], [43, 43, "with us"], [51, 55, "They"], [56, 59, "were"]]
BEA = json.dumps({"text": TEXT, "edits": [[0, [*EDITS, [60, 65, None]]]]}) + "\n"
SENTENCES = [
    ("Yesterday he go to shop.", "Yesterday he went to the shop."),
    ("Mr. Li was there, too.", "Mr. Li was there with us, too."),
    ("they was happy", "They were happy"),
]


def sgml(*mistakes):
    marks = "".join(
        f'<MISTAKE start_par="1" start_off="{start}" end_par="1" end_off="{end}">\n'
        f"<TYPE>Vt</TYPE>\n<CORRECTION>{text}</CORRECTION>\n</MISTAKE>\n"
        for start, end, text in mistakes
    )
    return (
        '<DOC nid="1">\n<TEXT>\n<TITLE>\nMy day\n</TITLE>\n'
        "<P>\nShe walk home. She eat rice.\n</P>\n"
        f'</TEXT>\n<ANNOTATION teacher_id="8">\n{marks}</ANNOTATION>\n</DOC>\n'
    )


TWO_TEACHERS = sgml((4, 8, "walks"), (19, 22, "eats")) + sgml((4, 8, "walked"), (19, 22, "ate"))
MIXED = "My day\nShe walks home.\nShe ate rice.\n"
M2 = """\
S A well-known cat sit on mat .
A 3 4|||SVA|||sits||sat|||REQUIRED|||-NONE-|||0
A 5 6|||ArtOrDet|||the mat|||REQUIRED|||-NONE-|||0

S It does n't move .
"""


@pytest.fixture
def score(tmp_path, capsys):
    """Run the command on files given as {name: text}: what it prints, or else its error."""

    def scored(files, *flags):
        for name, text in files.items():
            (tmp_path / name).write_text(text, "utf-8")
        paths = [str(tmp_path / name) for name in files][:2]
        code = run(["score", *paths, *flags, "--format=json"])
        out, err = capsys.readouterr()
        return err if code == 2 else out if "--export" in flags else json.loads(out)

    return scored


def counts(row):
    return row["tp"], row["fp"], row["fn"]


def pairs(tmp_path, text):
    (tmp_path / "essays").write_bytes(text.encode())
    return read_pairs(tmp_path / "essays")


def test_bea_essays_are_natural_sentences(tmp_path):
    expected = [Pair(s, (t,), f"essays-{n}") for n in (1, 2) for s, t in SENTENCES]
    assert pairs(tmp_path, BEA * 2) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_conll_files_end_to_end_are_two_annotators(tmp_path, newline):
    read = pairs(tmp_path, TWO_TEACHERS.replace("\n", newline))
    assert read[2] == Pair("She eat rice.", ("She eats rice.", "She ate rice."), "essays-1")
    assert len(read) == 3


def test_no_sentence_ends_inside_a_correction():
    essay = Essay("", "I ran. And fell. Ouch.", {"0": [Correction(5, 10, " and")]})
    assert [each.targets for each in essay.sentences()] == [("I ran and fell.",), ("Ouch.",)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BEA.replace("[13, 15", "[13, 150"), "outside the text"),
        (BEA + '{"text": 1}', "essays:2: expected one JSON object"),
        (TWO_TEACHERS[:-20], "ends inside"),
        (TWO_TEACHERS.replace('start_par="1"', 'start_par="7"'), "essays:14: this MISTAKE"),
    ],
)
def test_broken_essays_name_the_cause(tmp_path, text, message):
    with pytest.raises(KanwuError, match=message):
        pairs(tmp_path, text)


@st.composite
def essays(draw):
    text = draw(st.text("ab A.,'\n\u200b", max_size=30))
    places = st.integers(0, len(text))
    made = st.tuples(places, places, st.none() | st.text("cd ,", max_size=3))
    corrections = [Correction(*sorted(each[:2]), each[2]) for each in draw(st.lists(made))]
    return Essay("", text, {"0": in_order(corrections)})


@needs_spacy
@settings(deadline=None)
@given(essays())
def test_an_essays_tokens_and_sentences_make_the_same_corrections(essay):
    def letters(text):
        return "".join(text.replace("\u200b", "").split())

    sentences = list(essay.sentences())
    assert letters("".join(each.source for each in sentences)) == letters(essay.text)
    for sentence in sentences:
        assert letters(essay_block(sentence).targets[0]) == letters(sentence.targets[0])


@needs_spacy
@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("A well-known, U.S. cat doesn’t.", "A well-known , U.S . cat does n't ."),
        ("A well - known U.S. cat does not.", "A well - known U.S . cat does not ."),
        ("Awell-known U.S. cat doesn't.", "Awell-known U.S . cat does n't ."),
    ],
)
def test_outputs_are_cut_as_their_source_is(text, tokens):
    assert (
        tokenise_like(text, ["A", "well-known", "U.S", ".", "cat", "does", "n't", "."])
        == tokens.split()
    )


def test_tokens_are_spaced_as_people_write():
    tokens = [
        "He",
        "said",
        ",",
        '"',
        "I",
        "do",
        "n't",
        "pay",
        "$",
        "5",
        "(",
        "or",
        "10",
        "%",
        ")",
        ".",
        '"',
    ]
    assert detokenise(tokens) == 'He said, "I don\'t pay $5 (or 10%)."'


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("a b c d e f g", (0, 0, 2)),
        ("a x c y e f g h", (2, 0, 0)),  # The edit takes in an unchanged word.
        ("a x c d e f g", (0, 1, 2)),
        ("x b c x e f g", (0, 1, 2)),  # Two unchanged words do not part wrong edits,
        ("x b c d x f g", (0, 2, 2)),  # and three do.
        ("a b c d e f g h h", (1, 1, 1)),
    ],
)
def test_max_match(output, expected):
    block = Block(list("abcdefg"), {"0": [Mark(1, 4, "x c y"), Mark(7, 7, "i||h")]})
    assert max_match([block], [output.split()]).total == Counts(*expected)


def test_max_match_of_tokens_needs_no_extra(score, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda _: None)
    files = {"dev.m2": M2, "out": "A well-known cat sat on the mat .\nIt did n't move .\n"}
    result = score(files, "--metric=maxmatch")
    assert (counts(result["edits"]), result["false_positive_rate"]) == ((2, 1, 0), 100)
    assert 'pip install ".[errant]"' in score(files)


@needs_spacy
def test_a_missing_parser_is_one_line(score, monkeypatch):
    monkeypatch.setattr(annotation, "MODEL", "no_such_parser")
    assert score({"dev": BEA}).endswith("run python -m spacy download no_such_parser\n")


@needs_parser
def test_errant_by_type(score):
    output = "Yesterday he went to shop.\nMr. Li was here, too.\nThey were happy\n"
    result = score({"dev": BEA, "out": output}, "--by-type")
    assert counts(result["edits"]) == (3, 1, 2)
    assert counts(result["types"]["DET"]) == (0, 0, 1)
    assert counts(result["types"]["R"]) == (3, 1, 0)


@needs_parser
def test_a_document_has_one_annotator(score):
    files = {"dev": TWO_TEACHERS, "out": MIXED}
    assert counts(score(files)["edits"]) == (2, 0, 0)
    assert counts(score(files, "--unit=document")["edits"]) == (1, 1, 1)
    files["out"] = MIXED.replace("\n", " ")
    assert counts(score(files, "--unit=document")["edits"]) == (1, 1, 1)


@needs_parser
@pytest.mark.parametrize("unit", ["sentence", "document"])
def test_exported_m2_scores_alike_here_and_in_errant(score, unit, tmp_path, capsys, monkeypatch):
    from errant.commands import compare_m2

    files, flag = {"dev": TWO_TEACHERS, "out": MIXED}, f"--unit={unit}"
    written = {
        f"{what}.m2": score(files, flag, "--export", what) for what in ("references", "edits")
    }
    expected = counts(score(files, flag)["edits"])
    assert counts(score(written)["edits"]) == expected
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["", "-hyp", "edits.m2", "-ref", "references.m2"])
    compare_m2.main()
    assert "\t".join(map(str, expected)) in capsys.readouterr().out


WORDS = st.lists(st.sampled_from(["the", "The", "cat", "cats", "sat", ",", "to"]), max_size=6)


@needs_parser
@settings(deadline=None, max_examples=60)
@given(WORDS, WORDS, WORDS, WORDS)
def test_the_shortcuts_find_errants_own_edits(head, old, new, tail):
    old, new = head + old[:1] + tail + old[3:], head + new[:1] + tail + old[3:]
    errant = annotation._annotator()
    edits = errant.annotate(errant.parse(" ".join(old)), errant.parse(" ".join(new)))
    expected = [Mark(edit.o_start, edit.o_end, edit.c_str) for edit in edits]
    assert annotation.find_edits([(old, new)], types=False) == [expected]


@needs_parser
def test_a_long_document_is_aligned_in_parts():
    data = EnglishSet([Pair("She walk home today. " * 80, ("She walks home today. " * 80,))])
    assert data.score(data.pairs[0].targets).total == Counts(80, 0, 0)
    with pytest.raises(KanwuError, match="nothing in common"):
        data.score(["word " * 400])


@needs_parser
def test_kanwu_reads_whole_documents_as_people_write_them(score, monkeypatch):
    seen = []

    def check_many(self, texts, progress):
        seen.extend(texts)
        return [[] for _ in seen]

    monkeypatch.setattr("kanwu.Checker.check_many", check_many)
    assert counts(score({"dev": BEA})["edits"]) == (0, 0, 5)
    assert seen == ["\n\n".join(source for source, _ in SENTENCES)]
    seen.clear()
    assert counts(score({"dev.m2": M2})["edits"]) == (0, 0, 2)
    assert seen == ["A well-known cat sit on mat.", "It doesn't move."]


def test_intervals():
    parts = [Counts(n % 3, n % 2, 1) for n in range(40)]
    low, high = interval(parts)
    narrow = interval(parts * 25)
    assert low < narrow[0] < sum(parts, Counts()).f(0.5) < narrow[1] < high
    assert gain_interval(parts, parts) == (0, 0)
    better = [Counts(1, 0, 0) + each if n % 8 == 0 else each for n, each in enumerate(parts)]
    assert interval(better)[0] < high
    assert gain_interval(better, parts)[0] > 0
