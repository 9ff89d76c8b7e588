"""The error that Kanwu raises on purpose."""

from importlib.util import find_spec


class KanwuError(ValueError):
    """Bad input, settings or model. The message is one line that names the cause."""


def require_train_extra(purpose: str) -> None:
    """Say what to install if `purpose` cannot run without the `train` extra."""
    if not all(map(find_spec, ("accelerate", "lightgbm", "onnx", "torch", "transformers"))):
        raise KanwuError(
            f'{purpose} needs the train extra: run pip install ".[train]" in the Kanwu folder'
        )
