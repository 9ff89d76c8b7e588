"""Changes to a reading: found from its corrected form, and composed one set after another."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from kanwu.correctors.corrector import Change, apply_changes

Replacement = tuple[int, int, str]

_LONGEST_MOVE = 24


def changes_between(reading: str, corrected: str) -> list[Replacement]:
    """Sorted, and never touching. Words that move are one change, with the words that they pass."""
    steps = groupby(Levenshtein.opcodes(reading, corrected), lambda step: step.tag != "equal")
    runs = [list(run) for changed, run in steps if changed]
    spans = [(r[0].src_start, r[-1].src_end, r[0].dest_start, r[-1].dest_end) for r in runs]
    found = []
    while spans:
        start, end, first, last = spans.pop(0)
        for passed, (_, far_end, _, far_last) in enumerate(spans, 1):
            if far_end - start > _LONGEST_MOVE:
                break
            if moved(reading[start:far_end], corrected[first:far_last]):
                end, last, spans = far_end, far_last, spans[passed:]
                break
        found.append((start, end, corrected[first:last]))
    return found


def moved(original: str, replacement: str) -> int:
    """How many characters go from the start of `original` to its end; 0 if it is no such move."""
    return max((original * 2).find(replacement), 0) if len(original) == len(replacement) else 0


def compose(reading: str, made: Sequence[Change], further: Sequence[Change]) -> list[Change]:
    """`made`, and `further` changes to their result, as one sorted list of changes to `reading`.

    Changes that overlap become one, as do those that touch if one alters the length. That one is as
    sure as its weakest part, and has the stage and the rule of its latest.
    """
    between = apply_changes(reading, made)
    composed: list[Change] = []
    shift = 0
    for start, end, earlier, later in _groups(made, further):
        growth = sum(map(_growth, earlier))
        inside = [each._replace(start=each.start - start, end=each.end - start) for each in later]
        replacement = apply_changes(between[start:end], inside)
        start, end, replacement = trimmed(reading, start - shift, end - shift - growth, replacement)
        shift += growth
        parts = [*earlier, *later]
        if composed and composed[-1].end == start and start in (composed[-1].start, end):
            # Trimming has left an insertion against its neighbour.
            parts.insert(0, last := composed.pop())
            start, end, replacement = trimmed(
                reading, last.start, end, last.replacement + replacement
            )
        if start < end or replacement:
            least = min(part.confidence for part in parts)
            composed.append(Change(start, end, replacement, least, *parts[-1][4:]))
    return composed


def origin(position: int, made: Sequence[Change]) -> int:
    """Where a position in a corrected reading was. One inside a change stays inside it."""
    for change in made:
        if position <= change.start:
            break
        position = max(position - _growth(change), change.start)
    return position


def traced_back(further: Sequence[Change], made: Sequence[Change]) -> Iterator[Change]:
    """Changes to a corrected reading, as changes to the original; none that meets one in `made`."""
    for change in further:
        start, end = origin(change.start, made), origin(change.end, made)
        apart = all(end < each.start or each.end < start for each in made)
        if apart and end - start == change.end - change.start:
            yield change._replace(start=start, end=end)


def trimmed(reading: str, start: int, end: int, replacement: str) -> Replacement:
    """Without what the old and the new text share at either end, unless that would spoil a move."""
    if reading[start:end] != replacement and moved(reading[start:end], replacement):
        return start, end, replacement
    while start < end and replacement[:1] == reading[start]:
        start, replacement = start + 1, replacement[1:]
    while start < end and replacement[-1:] == reading[end - 1]:
        end, replacement = end - 1, replacement[:-1]
    return start, end, replacement


def _growth(change: Change) -> int:
    return len(change.replacement) - (change.end - change.start)


def _groups(
    made: Sequence[Change], further: Sequence[Change]
) -> Iterator[tuple[int, int, list[Change], list[Change]]]:
    """Spans of the text between the two sets, with the changes of each set that meet there."""
    spans = [(change.start, change.end, True, change) for change in further]
    shift = 0
    for change in made:
        start = change.start + shift
        spans.append((start, start + len(change.replacement), False, change))
        shift += _growth(change)
    spans.sort(key=lambda span: span[:3])
    while spans:
        start, end, _, _ = spans[0]
        group = [spans.pop(0)]
        while spans and (spans[0][0] < end or (spans[0][0] == end and _joins(group, spans[0]))):
            group.append(spans.pop(0))
            end = max(end, group[-1][1])
        earlier = [change for *_, later, change in group if not later]
        yield start, end, earlier, [change for *_, later, change in group if later]


def _joins(group: list[tuple[int, int, bool, Change]], span: tuple[int, int, bool, Change]) -> bool:
    """Of changes that only touch: one that alters the length may be half of a longer edit."""
    touching = [each for each in (*group, span) if each[0] <= span[0] <= each[1]]
    return any(_growth(change) for *_, change in touching)
