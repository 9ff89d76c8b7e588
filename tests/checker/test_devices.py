"""No test has a GPU, so the half-precision graphs run on the CPU provider."""

import numpy as np
import onnx
import onnxruntime
import pytest

from kanwu import Checker, KanwuError
from kanwu.correctors import sessions
from kanwu.correctors.half import half_precision
from kanwu.correctors.manifest import EMBEDDED, read_vocabulary
from kanwu.correctors.network import Network
from kanwu.text.edit import apply_edits

TEXT = "请大家仔细阅渎说明书，严格尊守操作规程。这是我们共同的的责任。今天天气很好。"


@pytest.fixture
def cpu_as_cuda(monkeypatch):
    monkeypatch.setitem(sessions._PROVIDERS, "cuda", "CPUExecutionProvider")


def test_the_dense_layers_are_in_half_precision():
    path = EMBEDDED / "small.onnx"
    old, new = (
        onnx.load(path, load_external_data=False),
        onnx.load_from_string(half_precision(path)),
    )
    products = sum(node.op_type == "MatMulIntegerToFloat" for node in old.graph.node)
    casts = [node.attribute[0].i for node in new.graph.node if node.op_type == "Cast"]
    assert casts.count(onnx.TensorProto.FLOAT16) == 2 * products > 0
    assert not {"MatMulIntegerToFloat", "QuantizeLinear"} & {n.op_type for n in new.graph.node}


def test_half_precision_is_close_to_int8(cpu_as_cuda):
    rows = [read_vocabulary(EMBEDDED).encode(TEXT)]
    (int8,) = Network(EMBEDDED, "small").encode(rows, "native")
    with sessions.on_device("cuda"):
        (half,) = Network(EMBEDDED, "small").encode(rows, "native")
    differences = np.abs(half.gate - int8.gate)
    assert 0 < differences.mean() < 0.005
    assert differences.max() < 0.1
    assert np.corrcoef(half.states.ravel(), int8.states.ravel())[0, 1] > 0.999


def test_a_checker_makes_the_same_edits_with_graphs_of_its_own(cpu_as_cuda, monkeypatch):
    expected, derived = Checker().check(TEXT), []
    derive = sessions._in_half_precision
    monkeypatch.setattr(sessions, "_in_half_precision", lambda p: derived.append(p) or derive(p))
    edits = Checker(device="cuda").check(TEXT)
    assert EMBEDDED / "large.onnx" in derived
    assert apply_edits(TEXT, edits) == apply_edits(TEXT, expected) != TEXT


def test_a_missing_provider_is_named(monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CPUExecutionProvider"])
    with pytest.raises(KanwuError, match="pip install onnxruntime-gpu"):
        Checker(device="cuda")


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_provider_that_does_not_start_is_no_silent_fall_back(monkeypatch):
    monkeypatch.setitem(sessions._PROVIDERS, "cuda", "AbsentExecutionProvider")
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["AbsentExecutionProvider"])
    with sessions.on_device("cuda"), pytest.raises(KanwuError, match="AbsentExecutionProvider"):
        sessions.open_graph(EMBEDDED / "small.heads.onnx")
