"""Makes an encoder quicker by removing the inner units that its feed-forward layers miss least."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from kanwu.train.tagger import Layer

_AT_A_TIME = 32
_DAMPING = 0.01


@torch.no_grad()
def narrow(layers: Sequence[Layer], inner: int, read: Callable[[], object]) -> None:
    """Leave `inner` units in each of `layers`. `read` runs their network on some usual input."""
    moments = {layer.down: torch.zeros(2 * [layer.down.in_features + 1]) for layer in layers}

    def note(down: nn.Linear, given: tuple[Tensor]) -> None:
        units = nn.functional.pad(given[0], (0, 1), value=1)  # The bias is a unit that is always 1.
        moments[down] += units.T @ units

    hooks = [down.register_forward_pre_hook(note) for down in moments]
    read()
    for layer, hook in zip(layers, hooks, strict=True):
        hook.remove()
        weights = torch.cat([layer.down.weight, layer.down.bias[:, None]], 1)
        kept, weights = _surgery(moments[layer.down].double(), weights.double(), inner)
        _assign(layer.up, layer.up.weight[kept], layer.up.bias[kept])
        _assign(layer.down, weights[:, :-1], weights[:, -1])


def _surgery(moments: Tensor, weights: Tensor, inner: int) -> tuple[Tensor, Tensor]:
    """The units to keep, and their weights once they stand in for the others.

    This is Hassibi and Stork's Optimal Brain Surgeon, on whole columns.
    """
    units = torch.arange(len(moments))
    damping = _DAMPING * moments.diag()[:-1].mean() * torch.eye(len(moments))
    inverse = torch.linalg.inv(moments + damping)
    while (excess := len(units) - 1 - inner) > 0:
        losses = (weights.square().sum(0) / inverse.diag())[:-1]
        stays = torch.ones(len(units), dtype=torch.bool)
        stays[losses.argsort()[: min(excess, _AT_A_TIME)]] = False
        shares = torch.linalg.solve(inverse[~stays][:, ~stays], inverse[~stays])
        weights = (weights - weights[:, ~stays] @ shares)[:, stays]
        inverse = (inverse - inverse[:, ~stays] @ shares)[stays][:, stays]
        units = units[stays]
    return units[:-1], weights


def _assign(dense: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    dense.out_features, dense.in_features = weight.shape
    dense.weight, dense.bias = (
        nn.Parameter(each.float().contiguous(), dense.weight.requires_grad)
        for each in (weight, bias)
    )
