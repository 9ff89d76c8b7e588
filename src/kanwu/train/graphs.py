"""From torch to int8 ONNX graphs that read their weights out of a checkpoint file."""

import json
import logging
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
import safetensors.torch
import torch
from onnx import TensorProto
from torch import Tensor, nn

from kanwu.train import int8
from kanwu.train.intakes import Intake
from kanwu.train.weights import TRANSPOSED, Weights

_OWNER = "network."


class View(nn.Module):
    """One graph's worth of a network. Subclasses define `forward` on `self.network`."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network


def trace(
    view: View,
    inputs: Mapping[str, Tensor],
    outputs: list[str],
    varying: Mapping[str, Sequence[int]] | None = None,
) -> onnx.ModelProto:
    """The float graph of `view`.

    `varying` has the axes of an input whose lengths may differ from the example's; by default, all
    of them. In the examples, none of those may have the length 1.
    """
    axes = [(varying or {}).get(name, range(tensor.ndim)) for name, tensor in inputs.items()]
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            view.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_shapes=[dict.fromkeys(each, torch.export.Dim.AUTO) for each in axes],
            opset_version=20,
            verbose=False,
        )
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    for part in (model.graph, *model.graph.node, *model.graph.input, *model.graph.output):
        part.ClearField("metadata_props")  # stack traces, with this machine's paths
    model.graph.ClearField("value_info")
    return model


def save(
    graphs: Mapping[str, onnx.ModelProto],
    weights: Weights,
    path: Path,
    borrowed: Mapping[str, Path] | None = None,
    intakes: Mapping[str, Intake] | None = None,
) -> None:
    """Write `weights` to `path`, and beside it each graph, in int8, under its file name.

    The graphs may also read files that `save` has already written to that folder. `borrowed` gives
    each under the prefix that the network puts before its tensors' names.
    """
    looked_up = {
        node.input[0].removeprefix(_OWNER)
        for model in graphs.values()
        for node in model.graph.node
        if node.op_type == "Gather"
    }
    stored = {}
    for name, tensor in weights.tensors.items():
        if tensor.dtype == torch.int8 and name not in looked_up:
            name, tensor = name + TRANSPOSED, tensor.T
        stored[name] = tensor.contiguous()
    data = safetensors.torch.save(stored)
    path.write_bytes(data)
    places: dict[str, TensorProto] = {}
    for prefix, lender in (borrowed or {}).items():
        places |= _places(lender.read_bytes(), lender.name, prefix)
    places |= _places(data, path.name)
    for file, model in graphs.items():
        int8.rewrite(model, places, {_OWNER + name: each for name, each in (intakes or {}).items()})
        onnx.save(model, path.with_name(file))


def _places(data: bytes, file: str, prefix: str = "") -> dict[str, TensorProto]:
    """Each tensor of a safetensors file as ONNX external data."""
    body = 8 + int.from_bytes(data[:8], "little")
    types = {"I8": TensorProto.INT8, "I64": TensorProto.INT64, "F32": TensorProto.FLOAT}
    places = {}
    for name, entry in json.loads(data[8:body]).items():
        start, end = entry["data_offsets"]
        tensor = TensorProto(
            name=_OWNER + prefix + name,
            dims=entry["shape"],
            data_type=types[entry["dtype"]],
            data_location=TensorProto.EXTERNAL,
        )
        for key, value in {"location": file, "offset": body + start, "length": end - start}.items():
            tensor.external_data.add(key=key, value=str(value))
        places[tensor.name] = tensor
    return places
