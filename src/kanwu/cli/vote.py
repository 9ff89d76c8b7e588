"""`kanwu vote`: combine any systems' outputs, edit by edit."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from cyclopts import Parameter, validators

from kanwu.cli.terminal import emit, tell
from kanwu.errors import KanwuError
from kanwu.scoring.counts import Counts
from kanwu.scoring.m2 import is_m2, read_m2
from kanwu.scoring.pairs import Pair, as_pair, read_outputs, read_sources
from kanwu.scoring.vote_fitting import TYPES, DevSet
from kanwu.scoring.voting import Ballot
from kanwu.text.ballot import Rule, Thresholds
from kanwu.text.files import read_text


def vote(
    sources: Path,
    /,
    *outputs: Path,
    least: Annotated[tuple[str, ...], Parameter(show_default=False)] = (),
    rule: Path | None = None,
    fit: Literal["thresholds", "logistic"] | None = None,
    beta: Annotated[float, Parameter(validator=validators.Number(gt=0, lte=100))] = 0.5,
) -> None:
    """Print each sentence with the edits that enough systems agree on.

    Parameters
    ----------
    sources
        The sentences that the systems were given: one a line, or a data set as for kanwu score.
    outputs
        Each system's output. The earlier system wins a tie.
    least
        The votes that an edit needs, such as 3, or for one type, such as missing=4. May be
        repeated. By default, a majority.
    rule
        Vote by the rule in this file, with the outputs in the order that it was fitted to.
    fit
        Fit a rule to the references in SOURCES, and print it as JSON.
    beta
        The fit seeks the best F-beta of the edits.
    """
    if len(outputs) < 2:
        raise KanwuError("name the sources, then the outputs of at least two systems")
    if sum(map(bool, (least, rule, fit))) > 1:
        raise KanwuError("give only one of --least, --rule and --fit")
    chosen = _read_rule(rule, len(outputs)) if rule else _thresholds(least, len(outputs))
    pairs = _read_sources(sources)
    if fit and not any(pair.targets for pair in pairs):
        raise KanwuError(f"--fit needs references, and {sources} has only sources")
    texts = [pair.source for pair in pairs]
    versions = [_read_output(path, texts) for path in outputs]
    ballots = [Ballot(source, made) for source, *made in zip(texts, *versions, strict=True)]
    if not fit:
        emit("".join(_one_line(ballot.result(chosen)) for ballot in ballots).encode())
        return
    dev = DevSet(zip(ballots, (pair.targets for pair in pairs), strict=True), len(outputs), beta)
    fitted = dev.fit_thresholds() if fit == "thresholds" else dev.fit_logistic()
    for system, path in enumerate(outputs):
        _report(path.name, dev.alone(system), beta)
    _report("majority", dev.counts(chosen), beta)
    _report("fitted, on the same sentences", dev.counts(fitted), beta)
    emit(msgspec.json.format(msgspec.json.encode(fitted)) + b"\n")


def _read_sources(path: Path) -> list[Pair]:
    if not is_m2(path):
        return read_sources(path)
    return list(map(as_pair, read_m2(path)))


def _read_output(path: Path, sources: list[str]) -> list[str]:
    if is_m2(path):
        raise KanwuError(f"{path} is M2: give each system's output as sentences")
    return read_outputs(path, sources)


def _one_line(sentence: str) -> str:
    return sentence.replace("\r", " ").replace("\n", " ") + "\n"


def _read_rule(path: Path, systems: int) -> Rule:
    try:
        rule: Rule = msgspec.json.decode(read_text(path), type=Rule)
    except (msgspec.DecodeError, RecursionError) as error:
        raise KanwuError(f"{path} is not a rule from --fit: {error}") from error
    if rule.systems != systems:
        raise KanwuError(f"{path} is a rule for {rule.systems} systems, not {systems}")
    return rule


def _thresholds(least: tuple[str, ...], systems: int) -> Thresholds:
    parts = (part.rpartition("=") for each in least for part in each.split(","))
    votes = {name.strip(): number.strip() for name, _, number in parts}
    table = {"systems": systems, "least": votes.pop("", None), "by_type": votes}
    try:
        rule = msgspec.convert(table, Thresholds, strict=False)
    except msgspec.ValidationError as error:
        raise KanwuError(
            f"--least takes a number from 1 or TYPE=NUMBER, with a type from {', '.join(TYPES)}"
        ) from error
    if (rule.least or 0) > systems:
        raise KanwuError(f"no edit can get {rule.least} votes from {systems} systems")
    return rule


def _report(name: str, counts: Counts, beta: float) -> None:
    scores = {"P": counts.precision, "R": counts.recall, f"F{beta:g}": counts.f(beta)}
    tell("  ".join([*(f"{key} {100 * share:5.1f}" for key, share in scores.items()), name]))
