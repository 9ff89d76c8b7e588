"""The searches, on made-up decoders whose cache holds the tokens that they have read."""

from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kanwu.correctors.seq2seq.cursor import Place, places
from kanwu.correctors.seq2seq.search import beam, greedy, total
from kanwu.correctors.seq2seq.spec import Frame

END, SIZE = 0, 5
FRAME = Frame(opening=(), start=(END, 1), end=END, positions=64)
sources = st.lists(st.integers(1, SIZE - 1), min_size=1, max_size=12)


class Decoder:
    """`logits` are made from the output so far, and the token to copy."""

    def __init__(self, source, logits):
        self.source, self.logits, self.passes = source, logits, 0

    def scores(self, output):
        *_, place = places(self.source, output)
        logits = np.array(self.logits(output, [*self.source, END][place.at]), np.float32)
        return logits - np.logaddexp.reduce(logits), place

    def __call__(self, tokens, where, cache):
        self.passes += 1
        cache = np.array(tokens) if cache is None else np.concatenate([cache, tokens], 1)
        rows = []
        for read, told in zip(cache.tolist(), where, strict=True):
            ends = range(len(read) - len(told) + 1, len(read) + 1)
            scores, own = zip(*(self.scores(read[2:end]) for end in ends), strict=True)
            assert list(own) == list(told)
            rows.append(scores)
        return np.array(rows), cache


def whimsical(seed):
    def logits(output, copy):
        random = Random(f"{seed} {output}")
        return [random.gauss(3 * (token == copy), 1.2) for token in range(SIZE)]

    return logits


def tokens(output):
    return [written.token for written in output]


@given(sources, st.integers(), st.sampled_from([-1.0, 0.0, 2.0]))
@settings(max_examples=40)
def test_checking_a_draft_gives_what_one_token_at_a_time_does(source, seed, bias):
    decoder = Decoder(source, whimsical(seed))
    slow, *quick = (greedy(decoder, source, FRAME, bias, draft) for draft in (1, 3, 24))
    assert quick == [slow, slow]


def test_a_copy_takes_one_pass():
    source = [1, 2, 3, 4] * 5
    decoder = Decoder(source, lambda _, copy: np.eye(SIZE)[copy])
    assert list(map(tokens, greedy(decoder, source, FRAME))) == [[*source, END]]
    assert decoder.passes == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_wide_beam_finds_the_best_outputs(seed):
    source = [1, 2]
    decoder = Decoder(source, whimsical(seed))
    every = [list(each) for n in range(5) for each in product(range(1, SIZE), repeat=n)]
    scores = {
        (*each, END): sum(decoder.scores(each[:i])[0][t] for i, t in enumerate([*each, END]))
        for each in every
        if decoder.scores(each)[1].at >= 1
    }
    found = beam(decoder, source, FRAME, 40)[:3]
    best = sorted(scores, key=scores.get, reverse=True)[:3]
    assert [tuple(tokens(each)) for each in found] == best
    assert list(map(total, found)) == pytest.approx([scores[each] for each in best], abs=1e-4)


def test_a_decoder_that_loops_gives_nothing():
    source = [1, 2, 3]
    assert greedy(Decoder(source, lambda *_: np.eye(SIZE)[4]), source, FRAME) == []


def test_an_end_token_in_the_text_does_not_end_the_output():
    source = [1, END, 2, 3]
    decoder = Decoder(source, lambda _, copy: np.eye(SIZE)[copy])
    assert tokens(greedy(decoder, source, FRAME)[0]) == [*source, END]


def test_a_decoder_cannot_stop_early():
    source = [1, 2, 3, 4]
    decoder = Decoder(source, lambda _, copy: 9 * np.eye(SIZE)[END] + 5 * np.eye(SIZE)[copy])
    assert tokens(greedy(decoder, source, FRAME)[0]) == [1, 2, 3, END]
    assert all(output[-1].at >= 3 for output in beam(decoder, source, FRAME, 4))


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ([1, 9, 9], Place(1, 2)),
        ([1, 9, 2], Place(2, 0)),
        ([1, 9, 9, 9, 5], Place(5, 0)),
        ([1, 4], Place(4, 0)),
        ([1, 7], Place(1, 1)),
        ([1, 7, 8], Place(8, 0)),
    ],
)
def test_the_cursor_finds_its_way_back_after_an_edit(output, expected):
    assert list(places(range(1, 9), output))[-1] == expected
