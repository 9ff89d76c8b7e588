"""Adapts a model to a field, from clean documents and any real pairs."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from random import Random

import msgspec
import torch

from kanwu.checker.checker import Checker
from kanwu.correctors.grammar.spec import Seq2EditSpec
from kanwu.correctors.loading import model_folder
from kanwu.correctors.manifest import TaggerSpec, read_manifest
from kanwu.errors import KanwuError
from kanwu.scoring.pairs import Pair
from kanwu.text.chars import HAN_CHAR
from kanwu.text.edit import Writer, apply_edits
from kanwu.text.script import simplify
from kanwu.text.tokens import Vocabulary
from kanwu.train.data.corpus import read_all_pairs, split, without
from kanwu.train.data.documents import prose
from kanwu.train.data.examples import Examples, real_examples
from kanwu.train.data.labels import Batches
from kanwu.train.export import export_tagger, new_folder, write_manifest
from kanwu.train.grammar.export import export_editor
from kanwu.train.judge.ngrams import write_ngrams
from kanwu.train.loop import train
from kanwu.train.noise.confusions import Mined
from kanwu.train.noise.errors import real_errors
from kanwu.train.noise.noiser import SHARES, Noiser
from kanwu.train.noise.slips import known_slips
from kanwu.train.noise.survey import find_slips
from kanwu.train.objectives.tagging import Tagging
from kanwu.train.progress import say
from kanwu.train.recipe.cleaning import MODEL_KINDS
from kanwu.train.recipe.starts import copy_model, read_checkpoint
from kanwu.train.scores import Score
from kanwu.train.settings import TaggerStage
from kanwu.train.weights import Weights

LEAST_CHARACTERS = 10_000

_HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT = 500
_RUN = 10
"""Sentences are held out in runs, since neighbours share their terms."""
_WEIGHT = 20
"""Of a sighting in the user's text, against one in the general corpus."""
_MOST_WEIGHED = 120_000_000
"""Characters times their weight. A very large text weighs less, or it would drown that corpus."""
_MINED_SHARE = 70
_PASSES = 4
_BATCH_TOKENS = 1024
_RATE_BY_WIDTH = 30
"""Over a network's width squared: 2e-4 for the small tagger and 5e-5 for the large."""
_MOST_REAL = 0.25
_SENTENCES_IN_TIME = 5000
"""About how many a CPU gets through `_PASSES` times; real pairs are to be seen as often."""
_DRAWN_BACK = 0.3
"""The share of the way back to the original weights, which keeps what they knew of other text."""
_SCREEN_SHARE = 0.25
"""Of the training time."""
_EXPORT_SECONDS = 30


@dataclass(frozen=True)
class Field:
    """What to learn from, and the sets of pairs that are held out, by name."""

    sentences: list[str]
    pairs: list[Pair]
    held_out: Mapping[str, list[Pair]]
    writer: Writer
    seed: int

    @classmethod
    def read(
        cls, documents: Sequence[Path], pair_files: Sequence[Path], writer: Writer, seed: int
    ) -> Field:
        random = Random(seed)
        by_source = {pair.source: pair for pair in map(_simplified, read_all_pairs(pair_files))}
        pairs = list(by_source.values())
        random.shuffle(pairs)
        texts = chain.from_iterable(map(prose, documents))
        sentences = list(dict.fromkeys(simplify(each) for text in texts for each in split(text)))
        size = sum(len(HAN_CHAR.findall(sentence)) for sentence in sentences)
        if size < LEAST_CHARACTERS:
            raise KanwuError(
                f"too little text: {size:,} Chinese characters without repeats, "
                f"and adapting needs at least {LEAST_CHARACTERS:,}"
            )
        runs = [sentences[at : at + _RUN] for at in range(0, len(sentences), _RUN)]
        clean = chain.from_iterable(random.sample(runs, math.ceil(_held(len(sentences)) / _RUN)))
        held_out = {"planted errors": _planted(list(clean), random)}
        if real := _held(len(pairs)):
            held_out["your pairs"], pairs = pairs[:real], pairs[real:]
        sentences = without(sentences, chain.from_iterable(held_out.values()))
        return cls(sentences, pairs, held_out, writer, seed)

    def score(self, model: Path) -> dict[str, Score]:
        checker = Checker(language="zh", writer=self.writer, only=MODEL_KINDS, model=model)
        scores = {}
        for name, pairs in self.held_out.items():
            found = checker.check_many(pair.source for pair in pairs)
            scores[f"{name} ({len(pairs)})"] = Score.of(
                (pair.source, pair.targets, apply_edits(pair.source, edits))
                for pair, edits in zip(pairs, found, strict=True)
            )
        return scores


def _simplified(pair: Pair) -> Pair:
    return Pair(simplify(pair.source), tuple(map(simplify, pair.targets)))


def _held(count: int) -> int:
    return min(int(count * _HELD_OUT_SHARE), _MOST_HELD_OUT)


def _noiser(pairs: Sequence[Pair]) -> Noiser:
    """Rich in real slips: on rules alone, a tagger unlearns what real pairs have taught it."""
    slips = [*known_slips(), *find_slips(real_errors(pairs))]
    return Noiser({**SHARES, "mined": _MINED_SHARE}, Mined(slips))


def _planted(sentences: list[str], random: Random) -> list[Pair]:
    """Each sentence as it is, and with about one error."""
    noiser = _noiser([])
    faulty = [noiser.plant_some(sentence, random, 1).text for sentence in sentences]
    return [Pair(s, (clean,)) for s, clean in zip(sentences + faulty, 2 * sentences, strict=True)]


def adapt_model(
    field: Field, model: str | None, output: Path, deadline: float
) -> tuple[dict[str, Score], dict[str, Score]]:
    """Make `output` by `deadline` on the monotonic clock, and give the scores before and after."""
    source = model_folder(model)
    if not (spec := read_manifest(source).speller):
        raise KanwuError(f"{model} is not an edit tagger, the only kind of model that adapts")
    with new_folder(output) as draft:
        say("scoring the model as it is")
        began = time.monotonic()
        before = field.score(source)
        deadline -= 1.5 * (time.monotonic() - began) + _EXPORT_SECONDS
        copy_model(source, draft)
        if spec.judge:
            _add_counts(field, spec, draft)
        for name, share in (spec.screen, _SCREEN_SHARE), (spec.tagger, 1.0):
            if name:
                say(f"training the {name} network")
                seconds = max(share * (deadline - time.monotonic()), 1)
                export_tagger(_tuned(field, source, name, seconds), draft, name)
        for stage in read_manifest(draft).stages:
            if isinstance(grammar := stage.corrector, Seq2EditSpec):
                export_editor(
                    Weights.read(source / f"{grammar.editor}.safetensors"), draft, grammar
                )
        say("scoring the adapted model")
        return before, field.score(draft)


def _add_counts(field: Field, spec: TaggerSpec, folder: Path) -> None:
    """The judge gets the n-grams of all the text, however little the taggers have time for."""
    name = f"ngrams.{len(spec.ngrams)}.npy"
    weight = min(_WEIGHT, math.ceil(_MOST_WEIGHED / sum(map(len, field.sentences))))
    write_ngrams(filter(None, field.sentences), folder / name, least=(1, 1, 1, 2), weight=weight)
    counted = msgspec.structs.replace(spec, ngrams=(*spec.ngrams, name))
    write_manifest(folder, read_manifest(folder).with_speller(counted))


def _tuned(field: Field, source: Path, name: str, seconds: float) -> Weights:
    tagger, tokens = read_checkpoint(str(source / f"{name}.safetensors"))
    original = [weight.detach().clone() for weight in tagger.parameters()]
    stage = _stage(field, name, tagger.token.embedding_dim)
    real = real_examples(field.pairs, learner=field.writer == "learner")
    examples = Examples(stage, field.sentences, real, _noiser(field.pairs))
    objective = Tagging(stage, tagger, Vocabulary(tokens))
    train(objective, Batches(examples, objective.vocabulary, stage.masking), stage, seconds=seconds)
    with torch.no_grad():
        for weight, old in zip(tagger.cpu().parameters(), original, strict=True):
            weight.lerp_(old, _DRAWN_BACK)
    return Weights.of(tagger, 0)


def _stage(field: Field, name: str, width: int) -> TaggerStage:
    tokens = _PASSES * sum(map(len, field.sentences))
    return TaggerStage(
        name=name,
        steps=math.ceil(tokens / _BATCH_TOKENS),
        batch_tokens=_BATCH_TOKENS,
        learning_rate=_RATE_BY_WIDTH / width**2,
        real=min(_MOST_REAL, len(field.pairs) / min(len(field.sentences), _SENTENCES_IN_TIME)),
        seed=field.seed,
    )
