"""Trains the global attention decoder on the cached states of a frozen tagger."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from kanwu.correctors.global_attention import Lattice, Lattices
from kanwu.correctors.network import Floats
from kanwu.errors import KanwuError
from kanwu.text.edit import Writer
from kanwu.text.tokens import Vocabulary
from kanwu.train.data.examples import Examples
from kanwu.train.data.labels import IGNORE, Batches
from kanwu.train.global_attention import GlobalAttention
from kanwu.train.loop import Objective, accelerator, autocast
from kanwu.train.progress import progress_bar, say
from kanwu.train.scores import LiveNetwork, Score, read_dev_sets
from kanwu.train.settings import DecoderStage
from kanwu.train.tagger import REPLACE, Tagger

_CHUNK_TOKENS = 8192
_WRITERS: tuple[Writer, ...] = ("native", "learner")


class Cached(NamedTuple):
    """The decoder's inputs for one sentence or several, and the right character at each suspect."""

    states: Tensor
    ids: Tensor
    sentences: Tensor
    suspects: Tensor
    candidates: Tensor
    right: Tensor


class Decoding(Objective):
    def __init__(self, stage: DecoderStage, tagger: Tagger, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.decoder = GlobalAttention(tagger)
        self.dev_sets = read_dev_sets(stage)
        frozen = LiveNetwork(tagger.to(accelerator().device))
        self.lattices = Lattices(vocabulary, frozen, stage.k, stage.t)

    def matrices(self) -> Iterable[Tensor]:
        return (part.weight for part in self.decoder.children() if isinstance(part, nn.Linear))

    def forward(self, batch: Cached, progress: float) -> Tensor:
        logits = self.decoder(batch.states.float(), *batch[1:-1])
        return F.cross_entropy(logits.float(), batch.right, ignore_index=IGNORE)

    def score(self) -> dict[str, Score]:
        return {
            dev.name: dev.score(lambda texts, by: self.lattices.correct(texts, by, self._decode))
            for dev in self.dev_sets
        }

    def _decode(self, lattice: Lattice) -> Floats:
        device = self.decoder.token.weight.device
        states, ids, suspects, candidates = (torch.from_numpy(part).to(device) for part in lattice)
        logits: Tensor = self.decoder(states, ids, torch.zeros_like(ids), suspects, candidates)
        return logits.float().softmax(1).cpu().numpy()


class Cache:
    """The sentences with a suspect, among `cached_tokens` of examples. Calling it draws a batch."""

    def __init__(
        self, stage: DecoderStage, examples: Examples, vocabulary: Vocabulary, lattices: Lattices
    ) -> None:
        self._sentences: list[Cached] = []
        self._wrong = self._covered = 0
        random, batches = Random(stage.seed), Batches(examples, vocabulary)
        with (
            torch.no_grad(),
            autocast(stage.precision),
            progress_bar("caching", stage.cached_tokens) as reach,
        ):
            for done in range(0, stage.cached_tokens, _CHUNK_TOKENS):
                tokens = min(_CHUNK_TOKENS, stage.cached_tokens - done)
                self._add(batches, random, tokens, lattices)
                reach(done + tokens)
        if not self._sentences:
            raise KanwuError(f"stage {stage.name}: the tagger suspects nothing at t = {stage.t}")
        share = self._covered / max(self._wrong, 1)
        say(f"{stage.name}: the candidates cover {share:.1%} of the wrong characters")

    def _add(self, batches: Batches, random: Random, tokens: int, lattices: Lattices) -> None:
        labelled = batches(random, tokens)
        rows = [row[row > 0].tolist() for row in labelled.ids]
        wrong, sizes = labelled.operations == REPLACE, [len(row) for row in rows]
        rights, wrongs = torch.split(labelled.chars, sizes), torch.split(wrong, sizes)
        self._wrong += int(wrong.sum())
        for learner, writer in enumerate(_WRITERS):
            chosen = (labelled.learner == learner).nonzero()[:, 0].tolist()
            found = lattices.find([rows[i] for i in chosen], writer)
            for i, (lattice, _) in zip(chosen, found, strict=True):
                states, ids, suspects, candidates = map(torch.from_numpy, lattice)
                right = rights[i][suspects]
                offered = (candidates == right[:, None]).any(1)
                self._covered += int((offered & wrongs[i][suspects]).sum())
                if (right != IGNORE).any():
                    zeros = torch.zeros_like(ids)
                    cached = Cached(states.half(), ids, zeros, suspects, candidates, right)
                    self._sentences.append(cached)

    def __call__(self, random: Random, tokens: int) -> Cached:
        chosen: list[Cached] = []
        size = 0
        while size < tokens:
            one = random.choice(self._sentences)
            chosen.append(
                one._replace(sentences=one.sentences + len(chosen), suspects=one.suspects + size)
            )
            size += len(one.ids)
        return Cached(*map(torch.cat, zip(*chosen, strict=True)))
