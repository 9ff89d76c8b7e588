"""Estimates corrections of English by how far the embedded tagger and the others agree."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from math import fsum, prod

from kanwu.checker.checker import Checker
from kanwu.checker.english import as_edit
from kanwu.correctors.corrector import Change
from kanwu.correctors.ranking.estimate import Patch, best_first, patched, poll_of, texts_in_order
from kanwu.correctors.ranking.expectation import agreed, estimates
from kanwu.correctors.seq2seq.english import align_words
from kanwu.text.edit import Edit

_AGREEMENT = 1.25
"""As in the Chinese ranker's recipe."""
_UNSEEN = 0.1
"""The chance of an edit that the tagger does not make."""
_UNSEEN_ERROR = 0.25
"""That a sentence in which the tagger finds nothing still has an error."""


def ranked_english(
    source: str, texts: Sequence[str], counts: Mapping[str, int] | None
) -> Iterator[tuple[str, float, tuple[Edit, ...]]]:
    """As `ranked`."""
    versions = {
        text: tuple(Patch(*each) for each in align_words(source, text))
        for text in dict.fromkeys([source, *sorted(texts)])
    }
    own = Checker(language="en", writer="learner", level="thorough").check(source)
    poll = poll_of(versions, counts)
    chances = {patch: _chance(source, patch, own) for version in poll for patch in version}
    chances = agreed(chances, poll, _AGREEMENT)
    right = (1 - max([_UNSEEN_ERROR, *chances.values()])) * prod(1 - e.confidence for e in own)
    mended = {edit for patch in chances for edit in _meeting(patch, own)}
    found = estimates(poll, chances, right, fsum(e.confidence for e in own if e not in mended))
    for text in texts_in_order(versions, best_first(found)):
        score, probabilities = found[versions[text]]
        changes = (
            Change(*patch, p) for patch, p in zip(versions[text], probabilities, strict=True)
        )
        yield text, round(score, 4), tuple(as_edit(source, change) for change in changes)


def _meeting(patch: Patch, own: Sequence[Edit]) -> Sequence[Edit]:
    """The tagger's edits that overlap the patch, or lie a space away."""
    first = bisect_left(own, patch.start - 1, key=lambda edit: edit.end)
    return own[first : bisect_right(own, patch.end + 1, key=lambda edit: edit.start)]


def _chance(source: str, patch: Patch, own: Sequence[Edit]) -> float:
    """The tagger's confidence, if one of its edits there or all of them give the same words."""
    near = _meeting(patch, own)
    start = min([patch.start, *(edit.start for edit in near)])
    around = source[start : max([patch.end, *(edit.end for edit in near)])]

    def words(patches: Sequence[Patch | Edit]) -> list[str]:
        moved = (Patch(p.start - start, p.end - start, p.replacement) for p in patches)
        return patched(around, tuple(moved)).split()

    choices = (edits for edits in (near, *([edit] for edit in near)) if edits)
    same = (edits for edits in choices if words(edits) == words([patch]))
    return next((min(edit.confidence for edit in edits) for edits in same), _UNSEEN)
