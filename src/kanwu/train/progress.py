"""Progress of long jobs, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress


def say(message: str) -> None:
    print(message.rstrip(), file=sys.stderr, flush=True)


@contextmanager
def progress_bar(name: str, total: int, *, shown: bool = True) -> Iterator[Callable[[float], None]]:
    """Gives a function that sets how much is done. Only a terminal shows it."""
    console = Console(stderr=True)
    with Progress(
        console=console,
        transient=True,
        disable=not (shown and console.is_terminal),
    ) as progress:
        task = progress.add_task(name, total=total)
        yield lambda done: progress.update(task, completed=done)
