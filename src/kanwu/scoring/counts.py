"""Precision, recall and F from counts."""

from dataclasses import dataclass


def share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


@dataclass(frozen=True, slots=True)
class Counts:
    """True positives, false positives and false negatives. Scores are in 0..1."""

    tp: int = 0
    fp: int = 0
    fn: int = 0

    @classmethod
    def of(cls, *, right: int, proposed: int, wanted: int) -> Counts:
        return cls(right, proposed - right, wanted - right)

    def __add__(self, other: Counts) -> Counts:
        return Counts(self.tp + other.tp, self.fp + other.fp, self.fn + other.fn)

    @property
    def precision(self) -> float:
        return share(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float:
        return share(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> float:
        return self.f(1)

    def f(self, beta: float) -> float:
        weighted = (1 + beta**2) * self.tp
        return weighted / (weighted + beta**2 * self.fn + self.fp) if self.tp else 0.0
