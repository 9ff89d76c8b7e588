"""Runs correctors in turn, each on the output of the last."""

from collections.abc import Callable, Sequence
from functools import cached_property
from threading import Lock
from typing import Protocol, runtime_checkable

from kanwu.correctors.changes import compose
from kanwu.correctors.corrector import Change, Corrector, apply_changes
from kanwu.correctors.network import sharing_trunks
from kanwu.correctors.sessions import current_device, on_device
from kanwu.correctors.spec import ByLevel, Staging
from kanwu.text.edit import Level, Writer
from kanwu.text.tokens import LONGEST


@runtime_checkable
class Reviewer(Protocol):
    def review(
        self,
        readings: Sequence[str],
        proposed: list[list[Change]],
        level: Level,
        writer: Writer,
    ) -> list[list[Change]]:
        """What is worth keeping of the changes that earlier stages have `proposed`."""


class Stage:
    """One that the default settings skip is opened when it first runs."""

    def __init__(self, spec: Staging, opener: Callable[[], tuple[Corrector, ByLevel]]) -> None:
        self.spec = spec
        self._opener, self._device = opener, current_device()
        self._opened = opener() if spec.runs("balanced", "native") else None
        self._lock = Lock()

    def open(self) -> tuple[Corrector, ByLevel]:
        with self._lock, on_device(self._device):
            self._opened = self._opened or self._opener()
            return self._opened


class Pipeline:
    def __init__(self, stages: Sequence[Stage]) -> None:
        self._stages = stages

    @cached_property
    def speller(self) -> Pipeline:
        """The first stage alone."""
        return Pipeline(self._stages[:1])

    def thresholds(self, stage: str) -> ByLevel:
        return next(each.open()[1] for each in self._stages if each.spec.name == stage)

    def propose(self, readings: Sequence[str], level: Level, writer: Writer) -> list[list[Change]]:
        stages = [stage for stage in self._stages if stage.spec.runs(level, writer)]
        made: list[list[Change]] = [[] for _ in readings]
        with sharing_trunks(len(stages) > 1):
            for at, stage in enumerate(stages):
                corrector, _ = stage.open()
                if at and isinstance(corrector, Reviewer):
                    made = corrector.review(readings, made, level, writer)
                    continue
                for i, further in _changes(stage, correctable(readings, made), level, writer):
                    made[i] = compose(readings[i], made[i], further) if made[i] else further
        return made


def correctable(readings: Sequence[str], made: Sequence[list[Change]]) -> dict[int, str]:
    """The readings as corrected so far, by their places; those that still fit a network."""
    fixed = map(apply_changes, readings, made, strict=True)
    return {i: reading for i, reading in enumerate(fixed) if 0 < len(reading) <= LONGEST}


def _changes(
    stage: Stage, readings: dict[int, str], level: Level, writer: Writer
) -> list[tuple[int, list[Change]]]:
    corrector, thresholds = stage.open()
    proposed = corrector.propose([*readings.values()], level, writer)
    least, name = getattr(thresholds, level), stage.spec.name
    return [
        (i, [change._replace(stage=name) for change in changes if change.confidence >= least])
        for i, changes in zip(readings, proposed, strict=True)
        if changes
    ]
