"""Draws training sentences: clean text with errors planted afresh, mixed with real pairs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from kanwu.errors import KanwuError
from kanwu.scoring.pairs import Pair
from kanwu.text.chars import HAN_CHAR, is_han
from kanwu.text.tokens import LONGEST, SYMBOL_MARK, tokenise
from kanwu.train.data.corpus import read_all_pairs, read_corpus, read_noiser, without
from kanwu.train.data.marked import relabelled
from kanwu.train.noise.errors import Faulty, real_errors
from kanwu.train.noise.learner import LearnerNoiser
from kanwu.train.noise.masking import MASKINGS
from kanwu.train.noise.noiser import Noiser
from kanwu.train.settings import Planting

_SENTENCES_JOINED = (1, 1, 1, 2, 3)
_UNFINISHED = 0.12
"""Headings and fragments have no full stop."""
_WITH_SYMBOL = 0.06
"""An emoji between clauses is no error."""
_MOST_CHANGED = 0.3
"""A pair that loses more of its characters is a rewriting. Those that only move do not count."""
_SHOWN_RIGHT = {False: 0.44, True: 0.23}
"""How often a native's and a learner's pair shows its right form, since most sets lack those."""


class Example(NamedTuple):
    faulty: Faulty
    learner: bool
    picked_only: bool = False
    """Whether only the characters with a fix are to be predicted, as in BERT's pretraining."""


class Examples:
    """An endless source, whose only state is the `Random` that each call is given."""

    def __init__(
        self, stage: Planting, corpus: Sequence[str], real: Iterable[Example], noiser: Noiser
    ) -> None:
        self.stage = stage
        self.corpus = corpus
        self.real = [example for example in real if self._usable(example.faulty)]
        self._starts = [at for at, line in enumerate(corpus) if HAN_CHAR.search(line)]
        self._noiser = noiser
        if not (self._starts or self.real):
            raise KanwuError(f"stage {stage.name} has no Chinese sentences to train on")

    @classmethod
    def read(cls, stage: Planting) -> Examples:
        """From the files that `stage` names."""
        held_out = read_all_pairs(stage.exclude + stage.dev + stage.learner_dev)
        real = real_examples(read_all_pairs(stage.pairs), learner=False)
        learners = read_all_pairs(stage.learner_pairs)
        learners += relabelled(read_all_pairs(stage.labelled), stage.labels)
        real += real_examples(learners, learner=True)
        shares_from = () if stage.noise == "learner" else stage.shares_from
        noiser = read_noiser(
            stage.mine_from, shares_from, replacements_only=stage.replacements_only
        )
        if stage.noise == "learner":
            noiser = LearnerNoiser(learners, read_all_pairs(stage.shares_from), noiser)
        return cls(stage, without(read_corpus(stage.text), held_out), real, noiser)

    def draw(self, random: Random, tokens: int) -> list[Example]:
        """Examples with at least this many tokens in all."""
        examples = []
        while tokens > 0:
            real = self.real and (not self._starts or random.random() < self.stage.real)
            example = self._real(random) if real else self._planted(random)
            if len(example.faulty.text) <= LONGEST:
                examples.append(example)
                tokens -= len(example.faulty.text) + 2
        return examples

    def _usable(self, faulty: Faulty) -> bool:
        text, fixes = faulty
        if self.stage.replacements_only and any(f.end - f.start != len(f.right) for f in fixes):
            return False
        changed = (Counter(text) - Counter(faulty.fixed)).total()
        return len(text) <= LONGEST and changed < _MOST_CHANGED * len(text)

    def _real(self, random: Random) -> Example:
        example = random.choice(self.real)
        if random.random() < _SHOWN_RIGHT[example.learner]:
            return Example(Faulty(example.faulty.fixed, []), example.learner)
        return example

    def _planted(self, random: Random) -> Example:
        clean, stage = self._clean(random), self.stage
        learner = random.random() < stage.learner
        if stage.noise in MASKINGS:
            return Example(MASKINGS[stage.noise].plant(clean, random, self._noiser), learner, True)
        rate = stage.learner_error_rate if learner else stage.error_rate
        return Example(self._noiser.plant(clean, random, rate), learner)

    def _clean(self, random: Random) -> str:
        first = random.choice(self._starts)
        text = self.corpus[first]
        for line in self.corpus[first + 1 : first + random.choice(_SENTENCES_JOINED)]:
            if not line or len(text) + len(line) > LONGEST:
                break
            text += line
        reading = tokenise(text).reading
        if random.random() < _UNFINISHED and not is_han(reading[-1]):
            reading = reading[:-1]
        if random.random() < _WITH_SYMBOL:
            pauses = [at for at, char in enumerate(reading, 1) if not is_han(char)]
            at = random.choice([0, *pauses, len(reading)])
            reading = reading[:at] + SYMBOL_MARK + reading[at:]
        return reading


def real_examples(pairs: Iterable[Pair], *, learner: bool) -> list[Example]:
    return [Example(faulty, learner) for faulty in real_errors(pairs)]
