"""`kanwu templates`: mine redundancy templates."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from kanwu.cli.corpora import Files, documents
from kanwu.cli.terminal import counted, emit, tell
from kanwu.correctors.redundancy.mining import Miner, Sighting, alarms, from_pair, from_question
from kanwu.correctors.redundancy.templates import FIELDS, load_templates
from kanwu.errors import KanwuError
from kanwu.scoring.pairs import read_pairs
from kanwu.text.files import read_lines, tab_cells
from kanwu.text.sentences import sentences
from kanwu.train.data.documents import prose


def templates(
    *pairs: Path,
    questions: Files = (),
    clean: Files = (),
    known: Files = (),
    least: Annotated[int, Parameter(validator=validators.Number(gt=0))] = 2,
    most: Annotated[float, Parameter(validator=validators.Number(gte=0))] = 10,
) -> None:
    """Propose redundancy templates, and print those that leave clean text alone.

    Parameters
    ----------
    pairs
        Sentences with their corrections, as for kanwu score.
    questions
        A file of questions such as 大约……左右是病句吗, one a line. May be repeated.
    clean
        Correct text: a document or a folder. The pairs' corrections count too. May be repeated.
    known
        A file of templates that you have already. May be repeated.
    least
        How many different sentences a template must explain.
    most
        How many clean sentences in a million a template may fire on.
    """
    if not (pairs or clean):
        raise KanwuError("name a file of pairs, or --questions with --clean text to try them on")
    read = [pair for path in pairs for pair in read_pairs(path)]
    sightings = [from_pair(pair.source, target) for pair in read for target in pair.targets]
    sightings += [each for path in questions for each in _asked(path)]
    if not (read or questions):
        raise KanwuError("name a file of pairs or --questions to mine")
    miner = Miner(filter(None, sightings), load_templates(known), least)
    candidates = miner.candidates()
    targets = (target for pair in read for target in pair.targets)
    texts = (text for path in documents(clean) for text in prose(path))
    correct = (text[start:end] for text in texts for start, end in sentences(text))
    fired, total = alarms(candidates, chain(targets, correct))
    if not total:
        raise KanwuError("there is no Chinese sentence in the clean text")
    passed = {each: fired[each] for each in candidates if fired[each] <= most * total / 1e6}
    proposals = list(miner.proposals(passed))
    lines = ["\t".join(FIELDS)]
    for template, support, alarmed in proposals:
        lines += [f"# seen {support}, in clean text {alarmed}", template.line()]
    emit("".join(line + "\n" for line in lines).encode())
    tell(
        f"{counted(len(proposals), 'template')} proposed; {len(candidates) - len(passed):,} of"
        f" {counted(len(candidates), 'candidate')} fired on {counted(total, 'clean sentence')}"
    )


def _asked(path: Path) -> Iterator[Sighting]:
    lines = [tab_cells(line) for line in read_lines(path) if line.strip()]
    found = [next(filter(None, map(from_question, cells)), None) for cells in lines]
    if not any(found):
        raise KanwuError(f"{path} has no question such as 大约……左右是病句吗")
    if missed := found.count(None):
        tell(f"{path}: passed over {counted(missed, 'line')} with no such question")
    return filter(None, found)
