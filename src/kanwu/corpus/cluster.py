"""Runs the batch function on Ray Data, with one model in each actor.

Only texts go to the cluster and only edits come back, so it needs no shared file system.
"""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from kanwu.checker.checker import Checker
from kanwu.checker.dictionary import require_rules
from kanwu.checker.settings import Settings
from kanwu.corpus.batches import Answer, Batch, answers
from kanwu.corpus.connection import connected
from kanwu.corpus.engine import Engine
from kanwu.corpus.identity import identity
from kanwu.errors import KanwuError

_WINDOW = 256
"""Batches for each actor in one Ray data set, which is all that is held in memory.

That is some ten minutes of work, beside which the actors' start costs little.
"""


@contextmanager
def on_cluster(settings: Settings, address: str) -> Iterator[Engine]:
    require_rules(settings)
    with connected(address) as ray:
        model = Path(settings.model or "").expanduser()
        settings = replace(
            settings,
            threads=settings.threads or 1,
            device=settings.device or ("cuda" if ray.cluster_resources().get("GPU") else "cpu"),
            # An actor has a working directory of its own.
            model=str(model.resolve()) if settings.model and model.exists() else settings.model,
            templates=tuple(str(Path(file).resolve()) for file in settings.templates),
        )
        own = identity(settings)
        yield Engine(own, partial(_run, ray, settings, own))


class Worker:
    def __init__(self, settings: Settings, expected: dict[str, str]) -> None:
        self._settings = settings
        self._expected = expected

    @cached_property
    def _checker(self) -> Checker:
        """Made in a task: Ray would answer an error in the constructor with another try."""
        own = identity(self._settings)
        for name in self._expected:
            if own.get(name) != self._expected[name]:
                raise KanwuError(f"the {name} on a node differs from this machine's")
        return Checker(**asdict(self._settings))

    def __call__(self, block: Any) -> dict[str, list[Any]]:
        answered = answers(self._checker, [Batch(**row) for row in block.to_pylist()])
        keys, edits = zip(*answered, strict=True)
        return {"key": list(keys), "edits": list(edits)}


def _run(
    ray: Any, settings: Settings, expected: dict[str, str], batches: Iterable[Batch]
) -> Iterator[Answer]:
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    batches, gpus = iter(batches), int(settings.device == "cuda")
    while window := list(islice(batches, _WINDOW * (actors := _actors(ray, settings)))):
        blocks = ray.data.from_items([b._asdict() for b in window], override_num_blocks=len(window))
        answered = blocks.map_batches(
            Worker,
            fn_constructor_args=(settings, expected),
            batch_size=None,
            batch_format="pyarrow",
            num_cpus=settings.threads,
            num_gpus=gpus,
            compute=ray.data.ActorPoolStrategy(
                min_size=1,
                max_size=min(actors, len(window)),
                initial_size=min(actors, len(window)),
            ),
        )
        try:
            for block in answered.iter_batches(
                batch_size=None, batch_format="pyarrow", prefetch_batches=0
            ):
                yield from (Answer(**row) for row in block.to_pylist())
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1].removeprefix("kanwu.errors.KanwuError: ")
            hint = "; or give --device cpu" if gpus else ""
            raise KanwuError(f"on the cluster: {cause}{hint}") from error


def _actors(ray: Any, settings: Settings) -> int:
    """How many fit on the nodes that are alive now."""
    count = 0
    for resources in (node["Resources"] for node in ray.nodes() if node["Alive"]):
        fitting = resources.get("CPU", 0) // settings.threads
        count += int(
            min(fitting, resources.get("GPU", 0)) if settings.device == "cuda" else fitting
        )
    if not count:
        needs = f"{settings.threads} CPUs" + " and a GPU" * (settings.device == "cuda")
        raise KanwuError(f"no node of the cluster has {needs} for an actor")
    return count
