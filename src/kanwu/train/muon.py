"""The Muon optimiser: momentum, with each matrix's update made nearly orthogonal.

torch's own always multiplies in bfloat16, which is 35 times slower on a CPU that lacks it.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _WEIGHT_DECAY = 0.95, 0.05
_ITERATIONS = 5
_QUINTIC = 3.4445, -4.775, 2.0315
_ADAM_RMS = 0.2
"""Updates are scaled to the size of AdamW's, so that one learning rate serves both."""


def orthogonalised(matrix: Tensor) -> Tensor:
    """By Newton-Schulz iteration, which brings every singular value near 1."""
    if len(matrix) > matrix.size(1):
        return orthogonalised(matrix.T).T
    first, third, fifth = _QUINTIC
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=third, alpha=fifth), matrix, beta=first)
    return matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for weight in group["params"]:
            if weight.grad is not None:
                if not (state := self.state[weight]):
                    state["mean"] = torch.zeros_like(weight)
                mean = state["mean"]
                ahead = weight.grad.lerp(mean.lerp_(weight.grad, 1 - _MOMENTUM), _MOMENTUM)
                size = group["lr"] * _ADAM_RMS * max(weight.shape) ** 0.5
                weight.data.mul_(1 - group["lr"] * _WEIGHT_DECAY)
                weight.data.sub_(orthogonalised(ahead), alpha=size)
