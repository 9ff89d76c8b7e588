"""From checkpoints to a model folder."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import msgspec
import torch
from onnx import ModelProto
from torch import Tensor

from kanwu.correctors.manifest import (
    FORMAT,
    MANIFEST,
    VOCABULARY,
    AnySpec,
    Manifest,
    MaskedLmSpec,
    TaggerSpec,
    read_vocabulary,
)
from kanwu.errors import KanwuError
from kanwu.train import graphs, halves
from kanwu.train.intakes import any_ids, measure_intakes
from kanwu.train.tagger import Tagger
from kanwu.train.weights import Weights


class Trunk(graphs.View):
    network: Tagger

    def forward(self, ids: Tensor, learner: Tensor) -> Tensor:
        return halves.trunk(self.network, ids, learner)


class Crown(graphs.View):
    network: Tagger

    def forward(self, ids: Tensor, trunk: Tensor) -> tuple[Tensor, Tensor]:
        states = halves.crown(self.network, ids, trunk)
        gate = self.network.gate(states)
        return states, torch.cat([gate[:, :3].softmax(1)[:, 1:], gate[:, 3:].softmax(1)[:, 1:]], 1)


class Heads(graphs.View):
    network: Tagger

    def forward(self, replaced: Tensor, appended: Tensor) -> tuple[Tensor, Tensor]:
        table = self.network.token.weight
        return (
            self.network.char(replaced, table).softmax(1),
            self.network.append(appended, table).softmax(1),
        )


def trace_upper(
    crown: graphs.View, heads: graphs.View, width: int, name: str
) -> dict[str, ModelProto]:
    """The graphs that follow a network's lower layers, by their files' names."""
    rows = {"ids": torch.ones(3, 5, dtype=torch.long), "trunk": torch.zeros(15, width)}
    states = {"replaced": torch.zeros(2, width), "appended": torch.zeros(3, width)}
    return {
        f"{name}.onnx": graphs.trace(crown, rows, ["states", "gate"]),
        f"{name}.heads.onnx": graphs.trace(heads, states, ["chars", "appends"]),
    }


def export_tagger(weights: Weights, folder: Path, name: str) -> None:
    """Write `name.safetensors` and its three graphs into `folder`."""
    tagger = weights.tagger()
    rows = {"ids": torch.ones(3, 5, dtype=torch.long), "learner": torch.zeros(3, dtype=torch.long)}
    traced = trace_upper(Crown(tagger), Heads(tagger), tagger.token.embedding_dim, name)
    traced[f"{name}.trunk.onnx"] = graphs.trace(Trunk(tagger), rows, ["trunk"])
    ids = any_ids(tagger.token.num_embeddings)
    intakes = measure_intakes(tagger, ids, torch.arange(len(ids)) % 2)
    graphs.save(traced, weights, folder / f"{name}.safetensors", intakes=intakes)


def write_manifest(
    folder: Path,
    corrector: AnySpec,
    tokens: Sequence[str] = (),
    language: Literal["zh", "en"] = "zh",
) -> None:
    """Write the manifest, which makes `folder` a model folder, and the vocabulary if it has one."""
    if tokens:
        (folder / VOCABULARY).write_bytes(msgspec.json.encode(tokens))
    manifest = msgspec.json.encode(Manifest(format=FORMAT, corrector=corrector, language=language))
    (folder / MANIFEST).write_bytes(msgspec.json.format(manifest) + b"\n")


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """A scratch folder that becomes `folder` once it is whole. Nothing is ever overwritten."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise KanwuError(f"{folder} already exists: name a new folder")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "model")
        draft.mkdir()
        yield draft
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)


def export_checkpoints(tagger: Path, screen: Path | None, folder: Path) -> None:
    """Make a model folder from checkpoints that share the `vocab.json` beside `tagger`."""
    tokens = read_vocabulary(tagger.parent).tokens
    with new_folder(folder) as draft:
        for name, path in {"large": tagger, "small": screen}.items():
            if path:
                weights = Weights.read(path)
                if len(weights.tensors.get("token.weight", ())) != len(tokens):
                    raise KanwuError(f"{path} is not a tagger for {tagger.parent / VOCABULARY}")
                export_tagger(weights, draft, name)
        write_manifest(
            draft, TaggerSpec(tagger="large", screen="small" if screen else None), tokens
        )


def export_bert(source: str, folder: Path) -> None:
    """Make a model folder from a BERT masked-language-model corrector."""
    from kanwu.train.bert import read_bert  # transformers takes seconds to import

    with new_folder(folder) as draft:
        tagger, tokens = read_bert(source, need_head=True)
        export_tagger(Weights.of(tagger), draft, "bert")
        write_manifest(draft, MaskedLmSpec(network="bert"), tokens)
