"""The error that Kanwu raises on purpose."""

from collections.abc import Iterable
from importlib.util import find_spec


class KanwuError(ValueError):
    """Bad input, settings or model. The message is one line that names the cause."""


def require_extra(extra: str, purpose: str, modules: Iterable[str]) -> None:
    """Say what to install if `purpose` cannot run without `extra`, which brings `modules`."""
    if not all(map(find_spec, modules)):
        raise KanwuError(
            f'{purpose} needs the {extra} extra: run pip install ".[{extra}]" in the Kanwu folder'
        )


def require_train_extra(purpose: str) -> None:
    modules = "accelerate", "lemminflect", "lightgbm", "onnx", "symspellpy", "torch", "transformers"
    require_extra("train", purpose, modules)
