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
    stage: str = ""
    """The stage of a pipeline that made it."""
    rule: str = ""
    """Its rule's id, where the corrector knows better than the shape of the change can tell."""


class Corrector(Protocol):
    def propose(self, readings: Sequence[str], level: Level, writer: Writer) -> list[list[Change]]:
        """For each sentence, sorted changes that do not overlap.

        A reading is in simplified characters and fits a network's input. The result for one must
        not depend on the others, and threads may call this at once.
        """


class InContext(NamedTuple):
    """An English sentence as it is written, and its neighbours in the document, in their order."""

    text: str
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


class EnglishCorrector(Protocol):
    context: tuple[int, int]
    """How many sentences it reads before one, and after."""

    def propose(
        self, sentences: Sequence[InContext], level: Level, writer: Writer
    ) -> list[list[Change]]:
        """As `Corrector.propose`, with positions in each sentence's `text`, of any length."""


def apply_changes(reading: str, changes: Iterable[Change]) -> str:
    for change in sorted(changes, reverse=True):
        reading = reading[: change.start] + change.replacement + reading[change.end :]
    return reading
