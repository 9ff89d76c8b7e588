"""The one training loop. What is particular to a network is in its `Objective`."""

import math
import os
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.utils import send_to_device
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.utils.data import DataLoader, Dataset

from kanwu.errors import KanwuError
from kanwu.train.muon import Muon
from kanwu.train.progress import progress_bar, say
from kanwu.train.scores import Score, describe
from kanwu.train.settings import Training

# On a CPU, torch keeps a kernel for each shape that it meets. No two batches have the same shape,
# so those caches would only grow, by gigabytes.
os.environ.setdefault("LRU_CACHE_CAPACITY", "1")
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")

Draw = Callable[[Random, int], Any]
"""Makes a batch of about so many tokens, from nothing but the `Random` that it is given."""


class Objective(nn.Module, ABC):
    """A network with its loss."""

    @abstractmethod
    def forward(self, batch: Any, progress: float) -> Tensor:
        """The loss, at a point between the start of a stage (0) and its end (1)."""

    @abstractmethod
    def score(self) -> dict[str, Score]:
        """How the network does on each dev set."""

    def matrices(self) -> Iterable[Tensor]:
        """The hidden weights, which Muon may train."""
        return ()

    def embeddings(self) -> Iterable[Tensor]:
        """The token tables, which FGM perturbs."""
        return (each for name, each in self.named_parameters() if name.endswith("token.weight"))


class Average(nn.Module):
    """An exponential moving average (EMA) of the weights that are trained."""

    def __init__(self, objective: Objective, decay: float) -> None:
        super().__init__()
        self._decay = decay
        self._trained = [each for each in objective.parameters() if decay and each.requires_grad]
        self.means = nn.ParameterList(each.detach().clone() for each in self._trained)

    @torch.no_grad()
    def update(self, done: int) -> None:
        """Early steps weigh more, so that a short stage does not end near where it began."""
        for mean, weight in zip(self.means, self._trained, strict=True):
            mean.lerp_(weight, (1 - self._decay) / (1 - self._decay**done))

    @torch.no_grad()
    def swap(self) -> None:
        """Exchange the weights and their averages."""
        for mean, weight in zip(self.means, self._trained, strict=True):
            kept = weight.clone()
            weight.copy_(mean)
            mean.copy_(kept)


@cache
def accelerator() -> Accelerator:
    # The other processes wait while the first one cleans a corpus or exports.
    return Accelerator(kwargs_handlers=[InitProcessGroupKwargs(timeout=timedelta(days=7))])


def autocast(precision: str) -> AbstractContextManager[object]:
    """bfloat16, which "auto" takes only where the hardware has it: emulating it is very slow."""
    device = accelerator().device.type
    if device == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device == "cpu" and torch.cpu._is_avx512_bf16_supported()
    enabled = precision == "bfloat16" or (precision == "auto" and native)
    return torch.autocast(device, torch.bfloat16, enabled=enabled)


@dataclass(frozen=True)
class _Steps(Dataset[Any]):
    """A batch follows from its step's number, so that resuming has no random state to restore."""

    draw: Draw
    seed: str
    tokens: int

    def __getitem__(self, step: int) -> Any:
        random = Random(f"{self.seed} {step}")
        return random.getrandbits(63), self.draw(random, self.tokens)


def train(
    objective: Objective,
    draw: Draw,
    stage: Training,
    checkpoint: Path | None = None,
    seconds: float = math.inf,
) -> dict[str, Score]:
    """Train `objective`, going on from `checkpoint` if it exists, and return its last scores.

    A single process that would take longer than `seconds` shortens its schedule to fit.
    """
    machine = accelerator()
    main = machine.is_main_process
    model = machine.prepare(objective.train())
    optimisers = _optimisers(objective, stage)
    average = Average(objective, getattr(stage, "ema", 0))
    parts: list[nn.Module | Optimizer] = [objective, average, *optimisers]
    done = _restore(checkpoint, parts) if checkpoint and checkpoint.exists() else 0
    seed = f"{stage.seed} {stage.name} {machine.process_index}"
    steps = _Steps(draw, seed, math.ceil(stage.batch_tokens / machine.num_processes))
    loader = DataLoader(
        steps,
        None,
        sampler=range(done, stage.steps),
        num_workers=stage.workers,
        # Forked workers share the corpus, which would otherwise be pickled for each.
        multiprocessing_context="fork" if stage.workers and sys.platform == "linux" else None,
    )
    began = saved = time.monotonic()
    losses = []
    with progress_bar(stage.name, stage.steps, shown=main) as reach:
        for noise, batch in loader:
            progress = max(done / stage.steps, (time.monotonic() - began) / seconds)
            if progress >= 1:
                break
            torch.manual_seed(noise)
            batch = send_to_device(batch, machine.device)
            loss = _backward(model, batch, progress, stage)
            if epsilon := getattr(stage, "fgm", 0):
                with perturbed(objective.embeddings(), epsilon):
                    _backward(model, batch, progress, stage)
            if not nn.utils.clip_grad_norm_(objective.parameters(), 1.0).isfinite():
                raise KanwuError(f"stage {stage.name} diverged: lower its learning_rate")
            with autocast(stage.precision):
                _update(optimisers, learning_rate(stage, progress))
            losses.append(loss)
            done += 1
            average.update(done)
            reach(max(done, progress * stage.steps))
            if main and _scoring_due(stage, done):
                average.swap()
                _report(objective, stage, done, losses)
                average.swap()
            if main and checkpoint and time.monotonic() - saved >= stage.save_seconds:
                _save(checkpoint, parts, done)
                saved = time.monotonic()
    average.swap()
    machine.free_memory()
    return _report(objective, stage, done, losses) if main else {}


def _backward(model: nn.Module, batch: Any, progress: float, stage: Training) -> float:
    """Add the gradients of a batch's loss, and return that loss."""
    with autocast(stage.precision):
        loss = model(batch, progress)
    accelerator().backward(loss)
    return float(loss.detach())


@contextmanager
def perturbed(tables: Iterable[Tensor], epsilon: float) -> Iterator[None]:
    """The fast gradient method (FGM): each table moves `epsilon` along its gradient, and back."""
    moved = [(table, table.detach().clone()) for table in tables]
    for table, _ in moved:
        if table.grad is not None:
            table.data += epsilon * table.grad / table.grad.norm().clamp(min=1e-12)
    yield
    for table, original in moved:
        table.data.copy_(original)


def learning_rate(stage: Training, progress: float) -> float:
    """Rises over the `warmup` share of a stage, and falls to nothing over its last `decay`."""
    step = 1 / stage.steps
    rising = (progress + step) / max(stage.warmup, step)
    return stage.learning_rate * min(rising, 1, (1 - progress) / max(stage.decay, step))


def _optimisers(objective: Objective, stage: Training) -> list[Optimizer]:
    hidden = set(objective.matrices()) if stage.optimiser == "muon" else set()
    trained = [weight for weight in objective.parameters() if weight.requires_grad]
    plain = [weight for weight in trained if weight not in hidden]
    optimisers: list[Optimizer] = [
        torch.optim.AdamW(plain, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    ]
    if matrices := [weight for weight in trained if weight in hidden]:
        optimisers.append(Muon(matrices))
    return optimisers


def _update(optimisers: list[Optimizer], rate: float) -> None:
    for optimiser in optimisers:
        for group in optimiser.param_groups:
            group["lr"] = rate
        optimiser.step()
        optimiser.zero_grad()


def _scoring_due(stage: Training, done: int) -> bool:
    """Before the end, which is always scored."""
    return done < stage.steps and done * stage.scorings % stage.steps < stage.scorings


def _report(
    objective: Objective, stage: Training, done: int, losses: list[float]
) -> dict[str, Score]:
    """Print the dev scores and the mean of `losses`, which is then emptied."""
    with torch.no_grad(), autocast(stage.precision):
        scores = objective.eval().score()
    objective.train()
    loss = f", loss {sum(losses) / len(losses):.4f}" if losses else ""
    say(f"{stage.name}: step {done}{loss}  {describe(scores)}")
    losses.clear()
    return scores


def _save(checkpoint: Path, parts: list[nn.Module | Optimizer], done: int) -> None:
    draft = checkpoint.with_suffix(".draft")
    torch.save((done, [part.state_dict() for part in parts]), draft)
    draft.replace(checkpoint)


def _restore(checkpoint: Path, parts: list[nn.Module | Optimizer]) -> int:
    done, states = torch.load(checkpoint, map_location="cpu", weights_only=True)
    for part, state in zip(parts, states, strict=True):
        part.load_state_dict(state)
    say(f"going on from step {done}")
    return int(done)
