"""Measures what a network's dense layers take in, so that it can be rounded to int8 well."""

from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from kanwu.text.tokens import CLS, SEP, SPECIALS

_STEADY = 2.0
"""A fixed scale may be so many times as coarse as the one that a usual token would have."""
_HEADROOM = 1.15
_WORTH_CENTRING = 0.8


class Intake(NamedTuple):
    centre: Tensor | None
    """Taken off the input first. A few channels are always large, and would set the scale."""
    bias: Tensor
    """The layer's own, and what the centre would have added."""
    largest: float | None
    """The input's range once centred, if that varies little between tokens."""


def any_ids(size: int) -> Tensor:
    """Rows of tokens drawn at random. They drive a network's states as far as real text does."""
    ids = torch.randint(len(SPECIALS), size, (32, 32), generator=torch.Generator().manual_seed(0))
    ids[:, 0], ids[:, -1] = CLS, SEP
    return ids


@torch.no_grad()
def measure_intakes(network: nn.Module, *inputs: Tensor) -> dict[str, Intake]:
    """For each dense layer that `inputs` reach, by the name of its weight."""
    intakes = {}

    def note(name: str, dense: nn.Linear, given: tuple[Tensor]) -> None:
        (states,) = given
        centre = states.median(0).values
        plain, centred = (each.abs().amax(1) for each in (states, states - centre))
        helps = centred.median() < _WORTH_CENTRING * plain.median()
        sizes = centred if helps else plain
        steady = 0 < sizes.max() <= _STEADY * plain.median()
        intakes[f"{name}.weight"] = Intake(
            centre if helps else None,
            dense.bias + dense.weight @ centre if helps else dense.bias.detach(),
            _HEADROOM * float(sizes.max()) if steady else None,
        )

    with ExitStack() as hooks:
        for name, module in network.named_modules():
            if isinstance(module, nn.Linear):
                hooks.enter_context(module.register_forward_pre_hook(partial(note, name)))
        network.eval()(*inputs)
    return intakes
