"""A progress bar that appears only on a terminal, and only once the work has taken a while."""

import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_DELAY = 1.5


class ProgressBar:
    def __init__(self, total: float) -> None:
        self.total = total
        self._done = 0
        self._due = time.monotonic() + _DELAY if sys.stderr.isatty() else float("inf")
        self._bar: Progress | None = None

    def advance(self, amount: int) -> None:
        self._done += amount
        if time.monotonic() < self._due:
            return
        if not self._bar:
            from rich.console import Console
            from rich.progress import Progress

            self._bar = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._bar.add_task("Checking")
        self._bar.update(self._bar.task_ids[0], completed=self._done, total=self.total)
        self._bar.start()

    def hide(self) -> None:
        """Clear the line for other output. The bar comes back as the work goes on."""
        if self._bar:
            self._bar.stop()
            self._due = time.monotonic() + 0.2
