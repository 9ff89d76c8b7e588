"""Makes training data as the track did: lists of corrections, each with its true F0.5."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from random import Random

import msgspec

from kanwu.checker.versions import Tokenised
from kanwu.correctors.grammar.corrector import Seq2EditCorrector
from kanwu.correctors.grammar.spec import Seq2EditSpec
from kanwu.correctors.manifest import EMBEDDED, read_manifest, read_vocabulary
from kanwu.correctors.network import Network
from kanwu.correctors.suspects import Suspects, Window
from kanwu.scoring.candidates import Hypothesis, Listing, sentence_scores
from kanwu.scoring.merge import Change, extract_changes
from kanwu.scoring.pairs import Pair
from kanwu.text.chars import HAN_CHAR
from kanwu.text.tokens import LONGEST
from kanwu.train.data.corpus import read_all_pairs, read_corpus
from kanwu.train.data.marked import relabelled
from kanwu.train.noise.noiser import Noiser
from kanwu.train.progress import progress_bar
from kanwu.train.ranking.meddling import Meddler
from kanwu.train.ranking.settings import ListsStage

_OWN_EDITS = 4
_NEEDLESS_EDITS = 3
_CHANCE = 0.5
"""That a candidate has an edit of a reference's, or of another system's."""
_NEEDLESS_CHANCE = 0.15
_LEAST_LENGTH = 8
_COMMA_SHARE = 0.15
"""Of planted sentences: those whose only error is a comma."""
_EAGER = {"keep_bias": -0.85, "least_error": 0.0}
"""Settings under which the grammar stage also gives its less likely edits."""

Pool = Mapping[Change, float]
"""Edits, and the chance that a candidate has each."""


def make_lists(stage: ListsStage) -> Iterator[Listing]:
    random = Random(f"{stage.seed} {stage.name}")
    pairs = [*_real(stage), *_planted(stage, random)]
    pairs = [pair for pair in pairs if len(pair.source) <= stage.longest]
    pairs = random.sample(pairs, min(len(pairs), stage.sentences))
    outputs: defaultdict[str, list[str]] = defaultdict(list)
    for pair in read_all_pairs(stage.outputs):
        outputs[pair.source] += pair.targets
    proposer = _Proposer(grammar=stage.grammar)
    with progress_bar(stage.name, len(pairs)) as reach:
        for done, pair in enumerate(pairs):
            reach(done)
            for source, targets, lent in _cases(pair, stage.right, random):
                if 0 < len(source) <= LONGEST:
                    given = [lent, *outputs[source]]
                    pool = proposer.edits(source, random.choice(pairs).source, random)
                    pool |= {e: _CHANCE for text in given for e in extract_changes(source, text)}
                    drawn = (_draw(source, pool, random) for _ in range(3 * stage.size))
                    texts = [*dict.fromkeys([*outputs[source], *drawn])][: stage.size]
                    scores = (round(each, 4) for each in sentence_scores(source, targets, texts))
                    yield Listing(
                        source, tuple(map(Hypothesis, texts, scores, strict=True)), tuple(targets)
                    )


def _cases(pair: Pair, right: float, random: Random) -> Iterator[tuple[str, list[str], str]]:
    """A source, its targets, and a text that lends the candidates its edits.

    Our correctors miss most of a learner's errors, so a reference stands in for a strong one. Where
    there are several it is judged by the others, as a system would be, and to a right form another
    one is a fluent rewriting that is not needed.
    """
    lent, *others = random.sample(pair.targets, len(pair.targets))
    yield pair.source, others or [lent], lent
    if right and random.random() < right:
        yield lent, [lent], others[0] if others else lent


def _real(stage: ListsStage) -> list[Pair]:
    pairs = read_all_pairs(stage.pairs)[stage.every - 1 :: stage.every]
    return pairs + relabelled(read_all_pairs(stage.labelled), stage.labels)


def _planted(stage: ListsStage, random: Random) -> Iterator[Pair]:
    corpus = read_corpus(stage.text)
    lines = [line for line in corpus if len(HAN_CHAR.findall(line)) >= _LEAST_LENGTH]
    noiser, commas = Noiser(), Noiser({"comma": 1})
    for line in random.sample(lines, min(len(lines), stage.planted)):
        if random.random() < _COMMA_SHARE:
            yield Pair(commas.plant_some(line, random, 1).text, (line,))
        else:
            yield Pair(noiser.plant(line, random, stage.error_rate).text, (line,))


class _Proposer:
    def __init__(self, *, grammar: bool) -> None:
        self._vocabulary = read_vocabulary(EMBEDDED)
        self._network = Network(EMBEDDED, "small")
        self._suspects = Suspects(self._vocabulary, [self._network], [1.0])
        self._meddler = Meddler(self._network, self._vocabulary)
        self._editors = [
            Seq2EditCorrector(EMBEDDED, msgspec.structs.replace(stage.corrector, **_EAGER)).tags
            for stage in read_manifest(EMBEDDED).stages
            if grammar and isinstance(stage.corrector, Seq2EditSpec)
        ]

    def edits(self, text: str, other: str, random: Random) -> dict[Change, float]:
        """The embedded networks' likeliest edits, and some needless ones."""
        needless = (self._meddler.meddle(text, other, random) for _ in range(_NEEDLESS_EDITS))
        pool = dict.fromkeys(filter(None, needless), _NEEDLESS_CHANCE)
        source = Tokenised.of(text)
        reading = source.reading
        encoded = self._network.encode([self._vocabulary.encode(reading)], "learner")
        suspects = self._suspects.candidates(Window(reading, 0, len(reading), encoded))
        found = [(each.probability, each.start, each.end, each.replacement) for each in suspects]
        for tags in self._editors:
            changes = tags.changes(reading, *tags.read([reading], "learner"))
            found += [(each.confidence, *each[:3]) for each in changes]
        for probability, start, end, new in sorted(found)[::-1][:_OWN_EDITS]:
            pool[*source.span(start, end), new] = min(probability**0.5, 0.8)
        return pool


def _draw(source: str, pool: Pool, random: Random) -> str:
    """`source` with some of the pool's edits, none of which touch."""
    made: list[Change] = []
    for edit in random.sample([*pool], len(pool)):
        if random.random() < pool[edit] and all(edit[1] < a or b < edit[0] for a, b, _ in made):
            made.append(edit)
    for start, end, text in sorted(made, reverse=True):
        source = source[:start] + text + source[end:]
    return source
