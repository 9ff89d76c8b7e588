"""Derives a graph for GPUs, with dense layers in half precision, from the int8 one."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import NodeProto, TensorProto, helper, numpy_helper

_RANGE = "half.range"


def half_precision(path: Path) -> bytes:
    """The graph at `path`, with its weights inside it.

    Norms, softmax and attention stay in float32: they cost little, and overflow in half precision.
    """
    model = onnx.load(path)
    graph = model.graph
    makers = {name: node for node in graph.node for name in node.output}
    nodes: list[NodeProto] = []
    for node in graph.node:
        nodes += _product(node, makers) if node.op_type == "MatMulIntegerToFloat" else [node]
    nodes = _needed(nodes, {output.name for output in graph.output})
    used = {name for node in nodes for name in node.input}
    constants = [*graph.initializer, numpy_helper.from_array(np.array(127, np.float32), _RANGE)]
    kept = [tensor for tensor in constants if tensor.name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))
    serialised: bytes = model.SerializeToString()
    return serialised


def _product(product: NodeProto, makers: dict[str, NodeProto]) -> Iterator[NodeProto]:
    """What `product` computes. Each token is scaled to about ±1, so that no sum overflows."""
    quantised, weight, after, weight_scale, _, *rest = product.input
    states, scales, _ = makers[quantised].input
    if scales in makers:  # One for each token, from a column.
        scales = makers[scales].input[0]
    (out,) = product.output

    def node(op: str, inputs: list[str], name: str, to: int | None = None) -> NodeProto:
        return helper.make_node(op, inputs, [out + name], to=to)

    # onnxruntime folds these four into constants as it loads the graph.
    yield node("Cast", [weight], ".steps", TensorProto.FLOAT)
    yield node("Mul", [out + ".steps", weight_scale], ".weight")
    yield node("Cast", [out + ".weight"], ".weight16", TensorProto.FLOAT16)
    yield node("Mul", [after, _RANGE], ".after")
    yield node("Mul", [scales, _RANGE], ".largest")
    yield node("Div", [states, out + ".largest"], ".unit")
    yield node("Cast", [out + ".unit"], ".unit16", TensorProto.FLOAT16)
    yield node("MatMul", [out + ".unit16", out + ".weight16"], ".product16")
    yield node("Cast", [out + ".product16"], ".product", TensorProto.FLOAT)
    yield node("Mul", [out + ".product", out + ".after"], ".scaled")
    yield node("Sum", [out + ".scaled", *rest[1:]], "")  # The bias, if the product has it.


def _needed(nodes: Sequence[NodeProto], wanted: set[str]) -> list[NodeProto]:
    kept = []
    for node in reversed(nodes):
        if wanted.intersection(node.output):
            wanted.update(node.input)
            kept.append(node)
    return kept[::-1]
