"""Dev scores of a network in training, read by the same code as an exported one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch

from kanwu.correctors.corrector import Change, apply_changes
from kanwu.correctors.network import Encoded, Floats, Network
from kanwu.scoring.scores import Triple, score
from kanwu.text.edit import Writer
from kanwu.text.tokens import LONGEST, tokenise
from kanwu.train.data.corpus import read_all_pairs
from kanwu.train.data.labels import padded
from kanwu.train.export import Crown, Heads, Trunk
from kanwu.train.graphs import View
from kanwu.train.settings import Planting
from kanwu.train.tagger import Tagger

_ROWS = 32

Propose = Callable[[Sequence[str], Writer], list[list[Change]]]


class Score(NamedTuple):
    """A measure of which more is better, and the share of correct sentences changed; in percent."""

    value: float
    false_alarms: float | None = None
    measure: str = "F1"

    @classmethod
    def of(cls, triples: Iterable[Triple]) -> Score:
        """Sentence-level correction F1."""
        scores = score(triples)
        return cls(100 * scores.sentence_correction.f1, 100 * scores.false_positive_rate)


def describe(scores: Mapping[str, Score]) -> str:
    return "  ".join(
        f"{name} {measure} {value:.1f}"
        + ("" if alarms is None else f", false alarms {alarms:.1f}%")
        for name, (value, alarms, measure) in scores.items()
    )


class DevSet(NamedTuple):
    name: str
    writer: Writer
    readings: list[tuple[str, list[str]]]

    def score(self, propose: Propose) -> Score:
        """A set whose pairs all keep their length is scored on replacements alone."""
        spelling = all(len(source) == len(targets[0]) for source, targets in self.readings)
        proposed = propose([source for source, _ in self.readings], self.writer)
        triples = []
        for (source, targets), changes in zip(self.readings, proposed, strict=True):
            kept = (c for c in changes if not spelling or c.end - c.start == len(c.replacement))
            triples.append((source, targets, apply_changes(source, kept)))
        return Score.of(triples)


def read_dev_sets(stage: Planting) -> list[DevSet]:
    files: dict[Writer, Sequence[str]] = {"native": stage.dev, "learner": stage.learner_dev}
    sets = []
    for writer, paths in files.items():
        for path in map(Path, paths):
            readings = [
                (source, [tokenise(target).reading for target in pair.targets])
                for pair in read_all_pairs([path])
                if len(source := tokenise(pair.source).reading) <= LONGEST
            ]
            sample = Random(0).sample(readings, min(len(readings), stage.dev_sentences))
            sets.append(DevSet(f"{path.parent.name}/{path.stem}", writer, sample))
    return sets


class LiveNetwork(Network):
    """A torch tagger in the place of an exported one."""

    def __init__(self, tagger: Tagger) -> None:
        self._trunk_view = Trunk(tagger)
        self._crown_view: View = Crown(tagger)
        self._heads_view: View = Heads(tagger)
        self._device = tagger.token.weight.device

    def encode(self, rows: Sequence[Sequence[int]], writer: Writer) -> list[Encoded]:
        order = sorted(range(len(rows)), key=lambda i: len(rows[i]))
        encoded = {}
        for first in range(0, len(rows), _ROWS):
            batch = order[first : first + _ROWS]
            ids = padded([rows[i] for i in batch]).to(self._device)
            outputs = self._crown_view(
                ids, self._trunk_view(ids, torch.full_like(ids[:, 0], writer == "learner"))
            )
            sizes = [len(rows[i]) for i in batch]
            parts = (part.float().cpu().split(sizes) for part in outputs)
            for i, own_states, gate in zip(batch, *parts, strict=True):
                encoded[i] = Encoded(own_states.numpy(), gate.numpy())
        return [encoded[i] for i in range(len(rows))]

    def characters(self, replaced: Floats, appended: Floats) -> tuple[Floats, Floats]:
        states = (torch.from_numpy(part).to(self._device) for part in (replaced, appended))
        chars, appends = self._heads_view(*states)
        return chars.float().cpu().numpy(), appends.float().cpu().numpy()
