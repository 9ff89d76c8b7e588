"""The library's interface to quality estimation."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from kanwu.errors import KanwuError
from kanwu.text.chars import HAN_CHAR, TWO_LETTERS
from kanwu.text.edit import Edit

MAX_CHARACTERS = 100_000
"""In the source, and in each candidate."""
MAX_CANDIDATES = 1000


@dataclass(frozen=True, slots=True)
class Candidate:
    """A correction and its predicted F0.5, from 0 to 1.

    `edits` turn the source into `text`. The `confidence` of each is the probability that it is
    right. The source has none, and its `score` is the probability that it needs none.
    """

    text: str
    score: float
    edits: tuple[Edit, ...]


def rank(
    source: str,
    candidates: Iterable[str] | Mapping[str, int],
    *,
    model: str | os.PathLike[str] | None = None,
) -> list[Candidate]:
    """The distinct `candidates` and `source` itself, best first. Their order has no effect.

    Repeats count once. To let them count as agreement, give a mapping such as a `Counter`, from
    each text to how many systems gave it. `model` is a Chinese ranker's folder; None is the
    embedded one.
    """
    # Here, so that `import kanwu` stays quick.
    from kanwu.checker.english_estimation import ranked_english
    from kanwu.checker.estimation import ranked

    if isinstance(candidates, str):
        raise TypeError("rank takes many candidates; put one in a list")
    texts = [*candidates]
    for text in (source, *texts):
        if not isinstance(text, str):
            raise TypeError(f"a text must be a str, not {type(text).__name__}")
        if len(text) > MAX_CHARACTERS:
            raise KanwuError(f"cannot rank a text of over {MAX_CHARACTERS:,} characters")
    if len(set(texts)) > MAX_CANDIDATES:
        raise KanwuError(f"cannot rank over {MAX_CANDIDATES:,} candidates of one source")
    counts = candidates if isinstance(candidates, Mapping) else None
    if counts and not all(isinstance(count, int) and count > 0 for count in counts.values()):
        raise KanwuError("a mapping of candidates must give each a count of 1 or more")
    if HAN_CHAR.search(source) or not TWO_LETTERS.search(source):
        found = ranked(source, texts, counts, None if model is None else os.fspath(model))
    else:
        found = ranked_english(source, texts, counts)
    return [Candidate(*each) for each in found]
