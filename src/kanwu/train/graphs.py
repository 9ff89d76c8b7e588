"""From torch to int8 ONNX graphs that read their weights out of a checkpoint file."""

import json
import logging
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import safetensors.torch
import torch
from onnx import NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

from kanwu.train.weights import SCALE, TRANSPOSED, Weights

_CONSTANTS = {
    "int8.last": np.array([-1]),
    "int8.step": np.array(1 / 127, np.float32),
    "int8.least": np.array(0.17, np.float32),
    "int8.one": np.array(1, np.float32),
    "int8.zero": np.array(128, np.uint8),
}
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
        _rewrite(model, places)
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


def _rewrite(model: onnx.ModelProto, places: Mapping[str, TensorProto]) -> None:
    graph = model.graph
    after_gelu = {node.output[0] for node in graph.node if node.op_type == "Gelu"}
    nodes: list[NodeProto] = []
    for node in graph.node:
        if node.op_type == "Gemm" and node.input[1] + SCALE in places:
            nodes += _int8_product(node, places, node.input[0] in after_gelu)
        elif node.op_type == "Gather" and node.input[0] + SCALE in places:
            nodes += _int8_lookup(node)
        elif any(name + SCALE in places for name in node.input):
            raise NotImplementedError(f"{node.op_type} has no int8 form")
        else:
            nodes.append(node)
    known = {tensor.name: tensor for tensor in graph.initializer} | dict(places)
    known |= {name: numpy_helper.from_array(value, name) for name, value in _CONSTANTS.items()}
    used = sorted({name for node in nodes for name in node.input} & known.keys())
    graph.CopyFrom(
        helper.make_graph(nodes, graph.name, graph.input, graph.output, [known[n] for n in used])
    )
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _int8_lookup(gather: NodeProto) -> Iterator[NodeProto]:
    (table, ids), (out,) = gather.input, gather.output
    yield helper.make_node("Gather", [table, ids], [f"{out}.int"])
    yield helper.make_node("Cast", [f"{out}.int"], [f"{out}.float"], to=TensorProto.FLOAT)
    yield helper.make_node("Gather", [table + SCALE, ids], [f"{out}.scale"])
    yield helper.make_node("Mul", [f"{out}.float", f"{out}.scale"], [out])


def _int8_product(
    gemm: NodeProto, places: Mapping[str, TensorProto], after_gelu: bool
) -> list[NodeProto]:
    """A dense layer in integers, with a scale for each token.

    One scale for the whole batch would cost accuracy, and make a result depend on its batch.
    """
    (states, weight, *bias), (out,) = gemm.input, gemm.output
    nodes: list[NodeProto] = []

    def add(op: str, *inputs: str, domain: str | None = None, axis: int | None = None) -> str:
        name = f"{out}.{len(nodes)}"
        nodes.append(helper.make_node(op, inputs, [name], domain=domain, axis=axis))
        return name

    # GELU never goes under -0.17, so its wide output needs no pass for absolute values.
    largest = add("ReduceMax", states if after_gelu else add("Abs", states), "int8.last")
    scale = add("Mul", add("Max", largest, "int8.least"), "int8.step")
    scales = add("Reshape", scale, "int8.last")
    zeros = add("Expand", "int8.zero", add("Shape", scales))
    product = add(
        "MatMulIntegerToFloat",
        add("QuantizeLinear", states, scales, zeros, axis=0),
        weight + TRANSPOSED if weight + TRANSPOSED in places else add("Transpose", weight),
        "int8.one",
        add("Reshape", weight + SCALE, "int8.last"),
        "int8.zero",
        domain="com.microsoft",
    )
    scaled = add("Mul", product, scale)
    if bias:
        add("Add", scaled, *bias)
    nodes[-1].output[0] = out
    return nodes
