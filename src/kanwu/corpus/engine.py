"""Where the batch function runs."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from msgspec.structs import asdict, replace

from kanwu.checker.batches import usable_cores
from kanwu.checker.checker import Checker
from kanwu.checker.settings import Settings
from kanwu.corpus.batches import Answer, Batch, answers
from kanwu.corpus.identity import identity


class Engine(NamedTuple):
    identity: dict[str, str]
    run: Callable[[Iterable[Batch]], Iterator[Answer]]
    """Reads lazily, on the caller's thread, and may answer in any order."""


@contextmanager
def in_this_process(settings: Settings) -> Iterator[Engine]:
    threads, device = settings.threads or usable_cores(), settings.device or "cpu"
    settings = replace(settings, threads=threads, device=device)
    checker = Checker(**asdict(settings))
    yield Engine(identity(settings), partial(answers, checker))
