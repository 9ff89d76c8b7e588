"""Takes a source and its candidates through a ranker, and back to the caller's own text."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock

from kanwu.checker.versions import Tokenised, spliced, version_of
from kanwu.correctors.loading import model_folder, stamp_of
from kanwu.correctors.manifest import EMBEDDED, read_manifest
from kanwu.correctors.ranking.estimate import poll_of, texts_in_order
from kanwu.correctors.ranking.marks import is_punctuation
from kanwu.correctors.ranking.ranker import Ranker, open_ranker
from kanwu.correctors.ranking.spec import RankerSpec
from kanwu.errors import KanwuError
from kanwu.text.chars import HAN_RUN
from kanwu.text.edit import Edit, Kind

EMBEDDED_RANKER = EMBEDDED / "ranker"
RULE = "candidate"
_loading = Lock()


def load_ranker(name: str | None) -> Ranker:
    """Shared once loaded."""
    with _loading:
        folder = EMBEDDED_RANKER if name is None else model_folder(name)
        return _open(folder, stamp_of(folder))


@lru_cache(maxsize=2)
def _open(folder: Path, stamp: str) -> Ranker:
    for stage in read_manifest(folder).stages:
        if isinstance(stage.corrector, RankerSpec):
            return open_ranker(folder, stage.corrector)
    raise KanwuError(f"the model in {folder} has no ranker")


def ranked(
    source: str, texts: Sequence[str], counts: Mapping[str, int] | None, model: str | None
) -> Iterator[tuple[str, float, tuple[Edit, ...]]]:
    """Each distinct text with its score and its edits, best first."""
    tokens = {text: Tokenised.of(text) for text in dict.fromkeys([source, *sorted(texts)])}
    versions = {text: version_of(tokens[source], each) for text, each in tokens.items()}
    estimates = load_ranker(model).rank(tokens[source].reading, poll_of(versions, counts))
    for text in texts_in_order(versions, estimates):
        score, probabilities = estimates[versions[text]]
        splices = spliced(tokens[source], tokens[text], versions[text])
        edits = (_edit(source, *each, p) for each, p in zip(splices, probabilities, strict=True))
        yield text, round(score, 4), tuple(edits)


def _edit(source: str, start: int, end: int, new: str, probability: float) -> Edit:
    old = source[start:end]
    message = f"“{old}” → “{new}”"
    kind = _kind(old.strip(), new.strip())
    return Edit(start, end, old, new, kind, round(probability, 3), RULE, message)


def _kind(old: str, new: str) -> Kind:
    if is_punctuation(old + new):
        return "punctuation"
    if not (old and new):
        return "missing" if new else "extra"
    if sorted(old) == sorted(new):
        return "order"
    return "spelling" if len(old) == len(new) and HAN_RUN.fullmatch(old + new) else "grammar"
