"""What every model offers the checker."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from kanwu.text.edit import Level, Writer


class Change(NamedTuple):
    """An edit to a reading (see `kanwu.text.tokens`), in token positions."""

    start: int
    end: int
    replacement: str
    confidence: float


class Corrector(Protocol):
    def propose(self, readings: Sequence[str], level: Level, writer: Writer) -> list[list[Change]]:
        """For each sentence, sorted changes that do not overlap.

        A reading is in simplified characters and fits a network's input. The result for one must
        not depend on the others, and threads may call this at once.
        """


def apply_changes(reading: str, changes: Iterable[Change]) -> str:
    for change in sorted(changes, reverse=True):
        reading = reading[: change.start] + change.replacement + reading[change.end :]
    return reading
