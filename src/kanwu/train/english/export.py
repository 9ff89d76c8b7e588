"""From a trained English tagger to a model folder."""

from pathlib import Path

import msgspec
import torch
from torch import Tensor

from kanwu.correctors.english.pieces import TRAITS
from kanwu.correctors.english.spec import EnglishTaggerSpec
from kanwu.correctors.english.tables import COUNTS, NETWORK, TABLES, Counts, Tables
from kanwu.train import graphs
from kanwu.train.english.network import EnglishTagger
from kanwu.train.export import write_manifest
from kanwu.train.intakes import any_ids, measure_intakes
from kanwu.train.weights import Weights


class _Chances(graphs.View):
    network: EnglishTagger

    def forward(self, ids: Tensor, traits: Tensor, learner: Tensor) -> tuple[Tensor, Tensor]:
        actions, insertions = self.network(ids, traits, learner)
        return actions.exp(), insertions.exp()


def export_english(
    tagger: EnglishTagger, tables: Tables, counts: Counts, int8_step: float, folder: Path
) -> None:
    inputs = {
        "ids": torch.ones(3, 5, dtype=torch.long),
        "traits": torch.zeros(15, TRAITS),
        "learner": torch.zeros(3, dtype=torch.long),
    }
    graph = graphs.trace(_Chances(tagger), inputs, ["actions", "insertions"])
    weights = Weights.of(tagger, int8_step)
    ids = any_ids(tagger.pieces.num_embeddings)
    traits = (ids.flatten()[:, None] + torch.arange(TRAITS)) % 5 == 0
    intakes = measure_intakes(tagger, ids, traits.float(), torch.arange(len(ids)) % 2)
    file = folder / f"{NETWORK}.safetensors"
    graphs.save({f"{NETWORK}.onnx": graph}, weights, file, intakes=intakes)
    for name, content in {TABLES: tables, COUNTS: counts}.items():
        (folder / name).write_bytes(msgspec.json.encode(content, order="deterministic"))
    write_manifest(folder, EnglishTaggerSpec(), language="en")
