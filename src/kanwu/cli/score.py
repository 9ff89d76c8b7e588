"""`kanwu score`: any system's output, or our own, against references."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from cyclopts import Parameter, validators

from kanwu.checker.checker import Checker
from kanwu.cli.options import NO_OPTIONS, Options
from kanwu.cli.progress import ProgressBar
from kanwu.cli.terminal import emit, printable
from kanwu.errors import KanwuError
from kanwu.scoring.blocks import Unit
from kanwu.scoring.chinese import ChineseSet
from kanwu.scoring.data_set import DataSet, read_references
from kanwu.scoring.documents import correct_pairs
from kanwu.scoring.english.annotation import require_parser
from kanwu.scoring.english.references import EnglishSet
from kanwu.scoring.english.tokens import require_errant
from kanwu.scoring.evaluation import Evaluation, Metric, Outputs
from kanwu.scoring.m2 import is_m2, m2_lines, read_m2
from kanwu.scoring.pairs import is_chinese, read_outputs, same_length
from kanwu.scoring.report import table
from kanwu.text.edit import Kind
from kanwu.text.files import read_lines


def score(
    references: Path,
    output: Path | None = None,
    /,
    *,
    metric: Metric = "edits",
    unit: Unit = "sentence",
    by_type: bool = False,
    interval: bool = False,
    against: Path | None = None,
    spelling: bool = False,
    without: tuple[Kind, ...] = (),
    first: Annotated[int | None, Parameter(validator=validators.Number(gt=0))] = None,
    format: Literal["text", "json"] = "text",
    export: Literal["pairs", "references", "edits"] | None = None,
    options: Options = NO_OPTIONS,
) -> None:
    """Score a system's corrections against references.

    Parameters
    ----------
    references
        Sentences with their corrections: JSON Lines, tab-separated lines, M2, BEA's JSON or
        CoNLL's SGML.
    output
        The system's output: one sentence a line, or as the references. Without it, Kanwu is run.
    metric
        Edits as ERRANT or ChERRANT counts them, or the MaxMatch score of CoNLL.
    unit
        What the best annotator is chosen for. For documents, the output may be one a line.
    by_type
        Also score each type of error.
    interval
        Also give the 95% bootstrap interval of F0.5.
    against
        Another system's output: also give the gain over it, with its 95% interval.
    spelling
        Score as spelling sets are: same-length pairs only, and only Kanwu's spelling edits.
    without
        A kind of Kanwu's edits to leave out, such as punctuation where it is not labelled.
    first
        Score only this many sentences from the start.
    format
        A table, or one JSON object.
    export
        Print no scores, but the sentence pairs as JSON Lines, or the references or the system's
        edits as M2.
    """
    given = options.given()
    if output and (given or without):
        flag = next(iter(given), "without")
        raise KanwuError(f"--{flag} sets how Kanwu is run, so it cannot apply to an output file")
    if by_type and metric == "maxmatch":
        raise KanwuError("MaxMatch has no error types: leave out --by-type or --metric")
    data = _read_set(references, first, unit, spelling)
    if export == "pairs":
        return _print(msgspec.json.encode(pair).decode() for pair in data.pairs)
    evaluation = Evaluation(data, metric, unit, types=by_type or bool(export))
    if export == "references":
        return _print(m2_lines(evaluation.references()))
    if output is None:
        if isinstance(data, EnglishSet):  # Said now, and not after a long run.
            (require_parser if metric == "edits" else require_errant)()
        given |= _kinds(given, spelling, without)
        system = {"system": "kanwu", "level": "balanced", "writer": "native", **given}
    else:
        system = {"system": output.name}
    own, outputs = _answered(evaluation, output or Checker(**given), first, spelling)
    if export:
        return _print(m2_lines(own.edits(outputs)))
    report, baseline = own.report(outputs), None
    if against:
        other, outputs = _answered(evaluation, against, first, spelling)
        baseline, system["against"] = other.compare(outputs), against.name
    figures = report.data(types=by_type, bounds=interval, baseline=baseline)
    subset = {"subset": "same-length"} if spelling else {}
    facts = {"kanwu": version("kanwu"), "data": references.name, **subset, **report.method}
    signature = "|".join(
        f"{key}:{','.join(value) if isinstance(value, tuple) else value}"
        for key, value in (facts | system).items()
    )
    if format == "json":
        return _print([json.dumps({"signature": signature, **figures})])
    return _print(map(printable, [*table(figures), "", signature]))


def _print(lines: Iterable[str]) -> None:
    emit("".join(line + "\n" for line in lines).encode())


def _read_set(path: Path, first: int | None, unit: Unit, spelling: bool) -> DataSet:
    sentences = read_references([path])[:first]
    chinese = is_chinese(sentence.source for sentence in sentences)
    if spelling and (is_m2(path) or not chinese):
        raise KanwuError("--spelling needs Chinese references as sentences, not M2")
    if unit == "document" and all(sentence.doc is None for sentence in sentences):
        raise KanwuError(f"{path} does not say which document each sentence is from")
    return ChineseSet(sentences) if chinese else EnglishSet(sentences)


def _kinds(given: dict[str, Any], spelling: bool, without: Sequence[Kind]) -> dict[str, object]:
    """The Checker's `only`, where other flags narrow it."""
    if not (spelling or without):
        return {}
    kinds = given.get("only", ("spelling",) if spelling else get_args(Kind))
    return {"only": tuple(kind for kind in kinds if kind not in without)}


def _answered(
    evaluation: Evaluation, system: Path | Checker, first: int | None, spelling: bool
) -> tuple[Evaluation, Outputs]:
    """The system's outputs, and an evaluation of what they answer: sentences or documents."""
    data = evaluation.data
    if isinstance(system, Checker):
        outputs = _run(system, data)
    else:
        if evaluation.unit == "document" and not (first or spelling):
            documents = evaluation.references()
            if len(data.pairs) != len(documents) == _size(system):
                evaluation = replace(evaluation, data=type(data)(documents))
        outputs = _read(system, evaluation.data, first)
    if not spelling:
        return evaluation, outputs
    answers = zip(data.pairs, outputs, strict=True)
    kept = [(same, output) for pair, output in answers for same in same_length([pair])]
    subset = ChineseSet([pair for pair, _ in kept])
    return replace(evaluation, data=subset), [output for _, output in kept]


def _size(path: Path) -> int:
    return len(read_m2(path)) if is_m2(path) else sum(map(bool, map(str.strip, read_lines(path))))


def _read(path: Path, data: DataSet, first: int | None) -> Outputs:
    if not is_m2(path):
        return read_outputs(path, [pair.source for pair in data.written], first)
    blocks = read_m2(path)[:first]
    if len(blocks) != len(data.pairs):
        raise KanwuError(f"{path} has {len(blocks)} blocks for {len(data.pairs)} sentences")
    return blocks


def _run(checker: Checker, data: DataSet) -> Outputs:
    bar = ProgressBar(sum(len(pair.source) for pair in data.pairs))
    try:
        return correct_pairs(data.pairs, partial(checker.check_many, progress=bar.advance))
    finally:
        bar.hide()
