"""What every estimator offers."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol


class Patch(NamedTuple):
    """An edit to a reading. One between two numbers or Latin words leaves the reading the same."""

    start: int
    end: int
    replacement: str


Version = tuple[Patch, ...]
"""A correction of a reading, as sorted patches that do not overlap."""

SOURCE: Version = ()

Poll = Mapping[Version, int]
"""The versions of one reading, `SOURCE` among them, and how many systems gave each."""


class Estimate(NamedTuple):
    score: float
    """The predicted F0.5. For the source, that is the probability that it is right."""
    probabilities: Sequence[float]
    """That each patch is right."""


class Estimator(Protocol):
    def estimate(self, reading: str, poll: Poll) -> dict[Version, Estimate]:
        """`reading` fits a network's input. The order of `poll` has no effect."""


def poll_of(versions: Mapping[str, Version], counts: Mapping[str, int] | None) -> Poll:
    """From each text's version. Without `counts`, each that has an edit counts once."""
    if counts is None:
        return dict.fromkeys(versions.values(), 1) | {SOURCE: 0}
    poll = Counter({SOURCE: 0})
    for text, count in counts.items():
        poll[versions[text]] += count
    return poll


def patched(reading: str, version: Version) -> str:
    for start, end, replacement in reversed(version):
        reading = reading[:start] + replacement + reading[end:]
    return reading


def undoing(reading: str, version: Version) -> Version:
    """The patches that turn the corrected reading back into `reading`."""
    patches, shift = [], 0
    for start, end, replacement in version:
        patches.append(Patch(start + shift, start + shift + len(replacement), reading[start:end]))
        shift += len(replacement) - (end - start)
    return tuple(patches)


def best_first(estimates: Mapping[Version, Estimate]) -> list[Version]:
    """A tie goes to the fewer edits, and never depends on the order given."""
    return sorted(estimates, key=lambda version: (-estimates[version].score, len(version), version))


def texts_in_order(versions: Mapping[str, Version], order: Iterable[Version]) -> list[str]:
    """By their versions' places in `order`. Texts with the same version stay as they were."""
    places = {version: place for place, version in enumerate(order)}
    return sorted(versions, key=lambda text: places[versions[text]])
