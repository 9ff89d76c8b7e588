"""Opens ONNX graphs on the chosen device."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import onnxruntime

from kanwu.errors import KanwuError, require_extra

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_device = ContextVar("device", default="cpu")


def current_device() -> str:
    """Part of the key of any cache that holds open graphs."""
    return _device.get()


@contextmanager
def on_device(device: str) -> Iterator[None]:
    """Graphs that this thread opens in the block run on `device`."""
    if _PROVIDERS[device] not in onnxruntime.get_available_providers():
        raise KanwuError(
            f"device {device} needs onnxruntime's CUDA provider, which is not installed: "
            "run pip uninstall onnxruntime, then pip install onnxruntime-gpu onnx"
        )
    token = _device.set(device)
    try:
        yield
    finally:
        _device.reset(token)


def open_graph(path: Path) -> onnxruntime.InferenceSession:
    """A session of one thread: callers run several batches at once instead, which scales better."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    provider = _PROVIDERS[current_device()]
    try:
        session = onnxruntime.InferenceSession(
            path if current_device() == "cpu" else _in_half_precision(path),
            options,
            providers=[provider],
            # The fused kernel is several times slower than the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
            enable_fallback=False,
        )
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise KanwuError(f"cannot load {path}: {' '.join(str(error).split())}") from error
    if provider not in session.get_providers():  # onnxruntime would go on in silence, on the CPU
        raise KanwuError(f"{provider} did not start: check the GPU's driver, CUDA and cuDNN")
    return session


def _in_half_precision(path: Path) -> bytes:
    require_extra("cuda", "a GPU", ["onnx"])
    from kanwu.correctors.half import half_precision

    return half_precision(path)
