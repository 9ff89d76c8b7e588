"""Detection and correction, by sentence and by character, and the MiduCTC score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from kanwu.scoring.counts import Counts, share

Triple = tuple[str, Sequence[str], str]
"""A source sentence, its right forms, and a system's output."""


@dataclass(frozen=True, slots=True)
class Scores:
    """`exact` sentences came out right; of the `correct` sources, `damaged` were changed."""

    sentence_detection: Counts
    sentence_correction: Counts
    character_detection: Counts
    character_correction: Counts
    sentences: int
    exact: int
    correct: int
    damaged: int

    @property
    def accuracy(self) -> float:
        return share(self.exact, self.sentences)

    @property
    def false_positive_rate(self) -> float:
        return share(self.damaged, self.correct)

    @property
    def midu(self) -> float:
        """The score of MiduCTC 2022, which does not compare by position."""
        characters = 0.8 * self.character_detection.f1 + 0.2 * self.character_correction.f1
        return 0.8 * characters + 0.2 * self.sentence_correction.f1


def score(triples: Iterable[Triple], *, by_position: bool = False) -> Scores:
    """Score each output against the nearest of its targets.

    With `by_position`, texts of one length are compared place by place, as spelling sets are.
    """
    detected = corrected = places = characters = Counts()
    sentences = exact = correct = damaged = 0
    for source, targets, output in triples:
        made = _changes(source, output, by_position)
        wanted = max(
            (_changes(source, target, by_position) for target in targets),
            key=lambda changes: _nearness(made, changes),
        )
        changed, wrong = bool(made), bool(wanted)
        found = changed and made.keys() == wanted.keys()
        detected += Counts.of(right=found, proposed=changed, wanted=wrong)
        corrected += Counts.of(right=changed and made == wanted, proposed=changed, wanted=wrong)
        sizes = {"proposed": len(made), "wanted": len(wanted)}
        places += Counts.of(right=len(made.keys() & wanted.keys()), **sizes)
        characters += Counts.of(right=len(made.items() & wanted.items()), **sizes)
        sentences += 1
        exact += made == wanted
        correct += not wrong
        damaged += changed and not wrong
    return Scores(detected, corrected, places, characters, sentences, exact, correct, damaged)


def _nearness(made: dict[int, object], wanted: dict[int, object]) -> tuple[int, ...]:
    """Prefer the output itself, then the source itself, then the most changes in common."""
    same_places = made.keys() == wanted.keys()
    shared = len(made.items() & wanted.items()), len(made.keys() & wanted.keys())
    return made == wanted, not wanted, same_places, *shared, -len(wanted)


def _changes(source: str, target: str, by_position: bool) -> dict[int, object]:
    """What happens at each place of `source`: how many characters go, and what comes.

    Each replaced character is one change, and so is a whole deleted or inserted run.
    """
    if source == target:
        return {}
    if by_position and len(source) == len(target):
        return {at: (1, new) for at, new in enumerate(target) if new != source[at]}
    changes: dict[int, object] = {}
    for tag, start, end, first, last in SequenceMatcher(None, source, target).get_opcodes():
        if tag != "equal":
            paired = max(min(end - start, last - first) - 1, 0)
            changes |= {start + i: (1, target[first + i]) for i in range(paired)}
            changes[start + paired] = (end - start - paired, target[first + paired : last])
    return changes
