"""Checkpoints: safetensors files whose large matrices are int8 with a scale a row.

A model folder's weights are such a file too, so whatever can be run can be trained further.
"""

import lzma
from dataclasses import dataclass
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from kanwu.errors import KanwuError
from kanwu.train.tagger import Tagger

SCALE = ".scale"
TRANSPOSED = ".T"
"""Marks a matrix stored as onnxruntime multiplies by it, with a column for each output."""

_LEAST_QUANTISED = 100_000


@dataclass(frozen=True)
class Weights:
    """A network's tensors by name. An int8 matrix `name` has its scales in `name + SCALE`."""

    tensors: dict[str, Tensor]

    @classmethod
    def of(cls, network: nn.Module, step: float = 0.04) -> Weights:
        """Quantise in steps of `step` standard deviations; larger steps compress better."""
        tensors = {}
        for name, tensor in network.state_dict().items():
            tensor = tensor.detach().float().cpu()
            if tensor.ndim == 2 and tensor.numel() > _LEAST_QUANTISED:
                fine = step / 2 if name == "token.weight" else step
                scale = torch.maximum(tensor.std(1) * fine, tensor.abs().amax(1) / 127)
                tensors[name + SCALE] = scale = scale.clamp(min=1e-12)[:, None]
                tensor = (tensor / scale).round().to(torch.int8)
            tensors[name] = tensor
        if isinstance(network, Tagger):
            tensors["heads"] = torch.tensor(network.heads)
        return cls(tensors)

    @classmethod
    def read(cls, path: Path) -> Weights:
        """Open a `.safetensors` or `.safetensors.xz` file."""
        try:
            data = path.read_bytes()
            stored = safetensors.torch.load(lzma.decompress(data) if path.suffix == ".xz" else data)
        except (SafetensorError, lzma.LZMAError) as error:
            raise KanwuError(f"{path} is not a checkpoint: {error}") from error
        return cls(
            {
                name.removesuffix(TRANSPOSED): tensor.T if name.endswith(TRANSPOSED) else tensor
                for name, tensor in stored.items()
            }
        )

    def state(self) -> dict[str, Tensor]:
        """The float values, for `load_state_dict`."""
        return {
            name: tensor * self.tensors.get(name + SCALE, 1.0)
            for name, tensor in self.tensors.items()
            if not name.endswith(SCALE) and name != "heads"
        }

    def tagger(self) -> Tagger:
        state = self.state()
        try:
            size, width = state["token.weight"].shape
            depth = sum(name.endswith(".qkv.weight") for name in state)
            heads = int(self.tensors.get("heads", width // 64))
            with torch.device("meta"):
                tagger = Tagger(size, width, depth, heads, len(state["layers.0.up.bias"]))
            tagger.load_state_dict({k: v.contiguous() for k, v in state.items()}, assign=True)
        except (KeyError, RuntimeError) as error:
            raise KanwuError("the checkpoint does not hold a tagger") from error
        return tagger.eval()
