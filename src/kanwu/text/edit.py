"""The one type of finding, and how findings combine and apply."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "spelling",
    "missing",
    "extra",
    "order",
    "grammar",
    "redundancy",
    "punctuation",
    "consistency",
    "custom",
]
Level = Literal["cautious", "balanced", "thorough"]
Writer = Literal["native", "learner"]

OPAQUE = "\ufffc"
"""Stands in prose for one word that must not be read or edited, such as inline code."""


@dataclass(frozen=True, slots=True)
class Edit:
    """Replace `text[start:end]`, which is `original`, with `replacement`.

    Offsets count code points in the caller's own string. `confidence` estimates the share of
    such edits that are right, `rule` is a stable id, and `message` gives the reason. `stage`
    names the stage of the model's pipeline that made the edit, if one did.
    """

    start: int
    end: int
    original: str
    replacement: str
    kind: Kind
    confidence: float
    rule: str
    message: str
    stage: str = ""


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """`text` with the edits made. They must be sorted and must not overlap."""
    parts: list[str] = []
    done = 0
    for edit in edits:
        parts += text[done : edit.start], edit.replacement
        done = edit.end
    return "".join(parts) + text[done:]


def merge_edits(first: list[Edit], second: Iterable[Edit]) -> list[Edit]:
    """Two sorted lists as one, less the edits of `second` that collide with one of `first`.

    An insertion collides with any edit that it touches.
    """
    ends = [edit.end for edit in first]

    def collides(edit: Edit) -> bool:
        at = bisect_left(ends, edit.start)
        return any(
            other.start <= edit.end
            if not (edit.original and other.original)
            else other.start < edit.end and edit.start < other.end
            for other in first[at : at + 2]
        )

    kept = [edit for edit in second if not collides(edit)]
    return sorted(first + kept, key=lambda edit: (edit.start, edit.end))
