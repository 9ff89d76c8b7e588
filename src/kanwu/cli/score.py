"""`kanwu score`: any system's output, or our own, against references."""

import json
from collections.abc import Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from cyclopts import Parameter, validators

from kanwu.checker.checker import Checker
from kanwu.cli.options import NO_OPTIONS, Options
from kanwu.cli.progress import ProgressBar
from kanwu.cli.terminal import printable
from kanwu.errors import KanwuError
from kanwu.scoring.documents import correct_pairs
from kanwu.scoring.m2 import is_m2, read_m2
from kanwu.scoring.pairs import Pair, read_outputs, read_pairs, same_length
from kanwu.scoring.report import Report, report, report_m2
from kanwu.text.edit import Kind


def score(
    references: Path,
    output: Path | None = None,
    /,
    *,
    spelling: bool = False,
    without: tuple[Kind, ...] = (),
    first: Annotated[int | None, Parameter(validator=validators.Number(gt=0))] = None,
    format: Literal["text", "json"] = "text",
    options: Options = NO_OPTIONS,
) -> None:
    """Score a system's corrections against references.

    Parameters
    ----------
    references
        Sentences with their corrections: JSON Lines, tab-separated lines or M2.
    output
        The system's output: one sentence a line, or as the references. Without it, Kanwu is run.
    spelling
        Score as spelling sets are: same-length pairs only, and only Kanwu's spelling edits.
    without
        A kind of Kanwu's edits to leave out, such as punctuation where it is not labelled.
    first
        Score only this many sentences from the start.
    format
        A table, or one JSON object.
    """
    given = options.given()
    if output and (given or without):
        flag = next(iter(given), "without")
        raise KanwuError(f"--{flag} sets how Kanwu is run, so it cannot apply to an output file")
    if output is None:
        given |= _kinds(given, spelling, without)
        system = {"system": "kanwu", "level": "balanced", "writer": "native", **given}
    else:
        system = {"system": output.name}
    if not is_m2(references):
        result = _score_pairs(references, output or Checker(**given), first, spelling)
    elif spelling:
        raise KanwuError("--spelling needs references as sentences, not M2")
    else:
        result = _score_m2(references, output or Checker(**given), first)
    subset = {"subset": "same-length"} if spelling else {}
    facts = {
        "kanwu": version("kanwu"),
        "data": references.name,
        **subset,
        **result.method,
        **system,
    }
    signature = "|".join(
        f"{key}:{','.join(value) if isinstance(value, tuple) else value}"
        for key, value in facts.items()
    )
    if format == "json":
        print(json.dumps({"signature": signature, **result.data()}))
    else:
        print(result.table(), printable(signature), sep="\n\n")


def _kinds(given: dict[str, Any], spelling: bool, without: Sequence[Kind]) -> dict[str, object]:
    """The Checker's `only`, where other flags narrow it."""
    if not (spelling or without):
        return {}
    kinds = given.get("only", ("spelling",) if spelling else get_args(Kind))
    return {"only": tuple(kind for kind in kinds if kind not in without)}


def _score_pairs(path: Path, system: Path | Checker, first: int | None, spelling: bool) -> Report:
    if isinstance(system, Path) and is_m2(system):
        raise KanwuError(f"{system} is M2, so the references must be M2 too")
    pairs = read_pairs(path)[:first]
    answered = zip(pairs, _outputs(system, pairs, first), strict=True)
    return report(
        [
            (kept.source, kept.targets, output)
            for pair, output in answered
            for kept in (same_length([pair]) if spelling else [pair])
            if kept.targets
        ]
    )


def _score_m2(path: Path, system: Path | Checker, first: int | None) -> Report:
    blocks = read_m2(path)[:first]
    if not (isinstance(system, Path) and is_m2(system)):
        return report_m2(blocks, _outputs(system, [Pair(b.source, ()) for b in blocks], first))
    outputs = read_m2(system)[:first]
    if len(outputs) != len(blocks):
        raise KanwuError(f"{system} has {len(outputs)} sentences for {len(blocks)} in {path}")
    return report_m2(blocks, outputs)


def _outputs(system: Path | Checker, pairs: Sequence[Pair], first: int | None) -> list[str]:
    if isinstance(system, Path):
        return read_outputs(system, [pair.source for pair in pairs], first)
    bar = ProgressBar(sum(len(pair.source) for pair in pairs))
    try:
        return correct_pairs(pairs, partial(system.check_many, progress=bar.advance))
    finally:
        bar.hide()
