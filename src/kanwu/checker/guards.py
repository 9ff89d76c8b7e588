"""Weighs a model's edits by what one sentence cannot show: names, terms, and the writer's care."""

from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate

from kanwu.correctors.messages import context
from kanwu.correctors.suspects import weigh
from kanwu.text.chars import HAN_RUN
from kanwu.text.edit import Edit
from kanwu.text.names import name_at
from kanwu.text.script import simplify
from kanwu.text.words import NAME_TAGS, words

_NAME_ODDS = 0.02
_HEADING_ODDS = 0.05
_TERM_ODDS = (1.0, 0.4, 0.1, 0.03, 0.02, 0.01, 0.005, 0.002)
"""By how many other contexts the same wording has in the document."""
_TERM_REACH = 20_000
_MOST_SIGHTINGS = 50

_CARE_REACH = 3000
_USUAL_GAP = 600
"""Chinese characters from one finding to the next, in the text that confidences are fitted to."""
_CARE_PRIOR = 1.0
"""In findings: how much the usual rate counts against the document's own."""
_LEAST_CARE_ODDS = 0.2

_NEAR = 8


def guarded(text: str, edits: list[Edit]) -> list[Edit]:
    """`edits` with their confidence lowered where the document speaks against them."""
    edits = [weighed(edit, _wording_odds(text, edit)) for edit in edits]
    starts = [edit.start for edit in edits]
    totals = [0.0, *accumulate(edit.confidence for edit in edits)]
    result = []
    for edit in edits:
        left, right = max(edit.start - _CARE_REACH, 0), edit.start + _CARE_REACH
        found = totals[bisect_left(starts, right)] - totals[bisect_left(starts, left)]
        usual = sum(map(len, HAN_RUN.findall(text, left, right))) / _USUAL_GAP
        # Where the text round about is clean, a doubtful edit is more likely a false alarm.
        rate = (found + _CARE_PRIOR) / (usual + _CARE_PRIOR)
        result.append(weighed(edit, min(max(rate, _LEAST_CARE_ODDS), 1)))
    return result


def weighed(edit: Edit, odds: float) -> Edit:
    return edit if odds == 1 else replace(edit, confidence=round(weigh(edit.confidence, odds), 3))


def _wording_odds(text: str, edit: Edit) -> float:
    offset = max(edit.start - _NEAR, 0)
    near = simplify(text[offset : edit.end + _NEAR])
    start, end = edit.start - offset, edit.end - offset
    if name_at(near, start, end):
        return _NAME_ODDS
    if edit.rule == "extra.repeat" and _is_heading(near, start, end):
        return _HEADING_ODDS
    if edit.rule == "spelling.de" or edit.rule.startswith("grammar."):
        return 1  # Whoever errs in grammar does so again.
    left, right = context(near, start, end, simplify(edit.replacement))
    if right - left < 2:
        left, right = max(left - 1, 0), right + 1
    others = _other_contexts(text, offset + left, offset + right)
    return _TERM_ODDS[min(others, len(_TERM_ODDS) - 1)]


def _is_heading(near: str, start: int, end: int) -> bool:
    """Whether the repeat is a heading run into its text, which starts with the same noun."""
    word = near[start:end]
    first = start - len(word) if near.endswith(word, 0, start) else start
    tags = {each.tag for each in words(word, guess=True)}
    opens = near[:first].rstrip(" \u3000")[-1:] in "\n。、.．)）"
    return len(word) > 1 and opens and tags <= {"n", *NAME_TAGS}


def _other_contexts(text: str, start: int, end: int) -> int:
    """In how many different surroundings `text[start:end]` stands elsewhere.

    A pasted sentence repeats its typo, which does not make that a term.
    """
    term = text[start:end]
    if not HAN_RUN.fullmatch(term):
        return 0
    before, after = set(), set()
    for left, right in ((start, start + _TERM_REACH), (max(start - _TERM_REACH, 0), start)):
        at = text.find(term, left, right)
        for _ in range(_MOST_SIGHTINGS):
            if at < 0:
                break
            before.add(text[max(at - 2, 0) : at])
            after.add(text[at + len(term) : at + len(term) + 2])
            at = text.find(term, at + 1, right)
    return min(len(before), len(after)) - 1
