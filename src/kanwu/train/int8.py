"""Rewrites a float ONNX graph to multiply in integers.

A dense layer's input is scaled token by token, or by a fixed amount. A scale taken from the whole
batch would cost accuracy, and make a result depend on its batch.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import NodeProto, TensorProto, helper, numpy_helper

from kanwu.train.intakes import Intake
from kanwu.train.weights import SCALE, TRANSPOSED

_LEAST_GELU = 0.17
"""GELU never goes further under 0, so its output needs few steps there, and no absolute values."""
_GELU_ZERO = 32


def rewrite(
    model: onnx.ModelProto, stored: Mapping[str, TensorProto], intakes: Mapping[str, Intake]
) -> None:
    """Make `model` read its weights from `stored`. Both mappings go by the graph's names."""
    graph, built = model.graph, _Builder(stored)
    after_gelu = {node.output[0] for node in graph.node if node.op_type == "Gelu"}
    for node in graph.node:
        if node.op_type == "Gemm" and node.input[1] + SCALE in stored:
            built.product(node, node.input[0] in after_gelu, intakes.get(node.input[1]))
        elif node.op_type == "Gather" and node.input[0] + SCALE in stored:
            built.lookup(node)
        elif node.op_type == "Gelu":  # Nearly twice as quick, and nearer than int8 can tell.
            built.nodes.append(
                helper.make_node("Gelu", node.input, node.output, approximate="tanh")
            )
        elif any(name + SCALE in stored for name in node.input):
            raise NotImplementedError(f"{node.op_type} has no int8 form")
        else:
            built.nodes.append(node)
    known = {tensor.name: tensor for tensor in graph.initializer} | dict(stored) | built.constants
    used = sorted({name for node in built.nodes for name in node.input} & known.keys())
    tensors = [known[name] for name in used]
    graph.CopyFrom(helper.make_graph(built.nodes, graph.name, graph.input, graph.output, tensors))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


class _Builder:
    def __init__(self, stored: Mapping[str, TensorProto]) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: dict[str, TensorProto] = {}
        self._stored = stored
        self._last = self._constant([-1], np.int64)

    def lookup(self, gather: NodeProto) -> None:
        table, ids = gather.input
        steps = self._add("Cast", self._add("Gather", table, ids), to=TensorProto.FLOAT)
        self._add("Mul", steps, self._add("Gather", table + SCALE, ids))
        self.nodes[-1].output[0] = gather.output[0]

    def product(self, gemm: NodeProto, after_gelu: bool, intake: Intake | None) -> None:
        states, weight, *bias = gemm.input
        intake = None if after_gelu else intake
        if intake and intake.centre is not None:
            states = self._add("Sub", states, self._constant(intake.centre))
            bias = [self._constant(intake.bias)]
        zero = self._constant(_GELU_ZERO if after_gelu else 128, np.uint8)
        if intake and intake.largest:
            scale = self._constant(intake.largest / 127)
            steps = self._add("QuantizeLinear", states, scale, zero)
            self._multiply(steps, weight, scale, zero, *bias)
        else:
            scale = self._token_scales(states, after_gelu)
            scales = self._add("Reshape", scale, self._last)
            zeros = self._add("Expand", zero, self._add("Shape", scales))
            steps = self._add("QuantizeLinear", states, scales, zeros, axis=0)
            scaled = self._add("Mul", self._multiply(steps, weight, self._constant(1), zero), scale)
            if bias:
                self._add("Add", scaled, *bias)
        self.nodes[-1].output[0] = gemm.output[0]

    def _token_scales(self, states: str, after_gelu: bool) -> str:
        sizes = states if after_gelu else self._add("Abs", states)
        step = self._constant(1 / (255 - _GELU_ZERO if after_gelu else 127))
        scale = self._add("Mul", self._add("ReduceMax", sizes, self._last), step)
        least = _LEAST_GELU / _GELU_ZERO if after_gelu else 1e-6
        return self._add("Max", scale, self._constant(least))

    def _multiply(self, steps: str, weight: str, scale: str, zero: str, *bias: str) -> str:
        transposed = weight + TRANSPOSED
        matrix = transposed if transposed in self._stored else self._add("Transpose", weight)
        scales = scale, self._add("Reshape", weight + SCALE, self._last)
        inputs = steps, matrix, *scales, zero, *(("", *bias) if bias else ())
        return self._add("MatMulIntegerToFloat", *inputs, domain="com.microsoft")

    def _add(self, op: str, *inputs: str, domain: str | None = None, **attributes: Any) -> str:
        name = f"int8.{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, inputs, [name], domain=domain, **attributes))
        return name

    def _constant(self, value: ArrayLike, kind: type = np.float32) -> str:
        name = f"int8.constant.{len(self.constants)}"
        self.constants[name] = numpy_helper.from_array(np.asarray(value).astype(kind), name)
        return name
