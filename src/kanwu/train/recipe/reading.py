"""Reads a recipe: a TOML file of stages, in which a list of values makes a grid."""

import math
import tomllib
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from kanwu.correctors.manifest import TaggerSpec
from kanwu.errors import KanwuError
from kanwu.text.files import read_text
from kanwu.train.judge.fitting import JudgeSettings
from kanwu.train.recipe.kinds import KINDS, kind_of
from kanwu.train.settings import DecoderStage, Files, Stage, TaggerStage

MAX_RUNS = 1000
_KINDS = {name: kind.settings for name, kind in KINDS.items()}
_FILE_SETTINGS = {
    field.name
    for kind in _KINDS.values()
    for field in msgspec.structs.fields(kind)
    if field.type == Files
}

Table = dict[str, Any]


class _File(msgspec.Struct, forbid_unknown_fields=True):
    extends: str | list[str] = []
    defaults: Table = {}
    stage: list[Table] = []
    model: TaggerSpec | None = None
    judge: JudgeSettings | None = None


class Run(NamedTuple):
    """One point of the grid. `label` names its values, and is empty if there is no grid."""

    label: str
    stages: list[Stage]


class Recipe(NamedTuple):
    runs: list[Run]
    model: TaggerSpec | None
    """The model folder to make, with stages' names for networks. None exports the last stage."""
    judge: JudgeSettings | None


class _Axis(NamedTuple):
    """A setting with several values, and the tables of the stages that take it."""

    label: str
    key: str
    values: list[Any]
    tables: list[Table]


def read_recipe(path: Path) -> Recipe:
    files = list(_files(path, []))
    model = next((file.model for file in reversed(files) if file.model), None)
    judge = next((file.judge for file in reversed(files) if file.judge), None)
    try:
        tables: list[Table] = []
        axes: list[_Axis] = []
        defaults: Table = {}
        for file in files:
            file.defaults = defaults = defaults | file.defaults
            _fill(file, axes)
            tables += file.stage
        if math.prod(len(axis.values) for axis in axes) > MAX_RUNS:
            raise KanwuError(f"the grid has more than {MAX_RUNS} runs")
        runs = [_run(tables, axes, point) for point in product(*(axis.values for axis in axes))]
        for run in runs:
            if run.stages or model or not judge:
                _check(run.stages, model, grid=len(runs) > 1)
            if judge and not model and run.stages and isinstance(run.stages[-1], DecoderStage):
                raise KanwuError("only a tagger can have a [judge]")
    except KanwuError as error:
        raise KanwuError(f"{path}: {error}") from error
    return Recipe(runs, model, judge)


def _files(path: Path, extending: list[Path]) -> Iterator[_File]:
    """The recipes that the one at `path` extends, and then itself."""
    if path.resolve() in extending:
        raise KanwuError(f"{path} extends itself")
    try:
        file = msgspec.convert(
            _anchored(tomllib.loads(read_text(path)), path.resolve().parent), _File
        )
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise KanwuError(f"{path}: {error}") from error
    for name in [file.extends] if isinstance(file.extends, str) else file.extends:
        yield from _files(path.parent / name, [*extending, path.resolve()])
    yield file


def _anchored(value: Any, folder: Path) -> Any:
    """A path that starts with ./ is beside the recipe, wherever the data folder is."""
    match value:
        case str() if value.startswith("./"):
            return str(folder / value)
        case list():
            return [_anchored(item, folder) for item in value]
        case dict():
            return {key: _anchored(item, folder) for key, item in value.items()}
    return value


def _fill(file: _File, axes: list[_Axis]) -> None:
    """Give each stage the defaults that it has a use for, and add to the grid's `axes`."""
    for table in file.stage:
        if str(table.setdefault("kind", "tagger")) not in _KINDS:
            raise KanwuError(f"a stage's kind is one of {', '.join(_KINDS)}, not {table['kind']}")
        for key, value in table.items():
            if _is_grid(key, value):
                axes.append(_Axis(f"{table.get('name')}.{key}", key, value, [table]))
    for key, value in file.defaults.items():
        if not any(key in kind.__struct_fields__ for kind in _KINDS.values()):
            raise KanwuError(f"[defaults] has the unknown setting `{key}`")
        taking = [
            table
            for table in file.stage
            if key not in table and key in _KINDS[table["kind"]].__struct_fields__
        ]
        for table in taking:
            table[key] = value
        if inherited := next((axis for axis in axes if axis.values is value), None):
            inherited.tables.extend(taking)
        elif taking and _is_grid(key, value):
            axes.append(_Axis(key, key, value, taking))


def _is_grid(key: str, value: object) -> bool:
    """A setting that is itself a list of files makes a grid as a list of lists."""
    if not (isinstance(value, list) and value):
        return False
    return key not in _FILE_SETTINGS or isinstance(value[0], list)


def _run(tables: list[Table], axes: list[_Axis], point: tuple[Any, ...]) -> Run:
    labels = []
    for axis, value in zip(axes, point, strict=True):
        labels.append(f"{axis.label}={value}")
        for table in axis.tables:
            table[axis.key] = value
    stages = []
    for number, table in enumerate(tables, 1):
        try:
            stages.append(msgspec.convert(table, _KINDS[table["kind"]]))
        except msgspec.ValidationError as error:
            raise KanwuError(f"stage {table.get('name', number)}: {error}") from error
    return Run(" ".join(labels), stages)


def _check(stages: list[Stage], model: TaggerSpec | None, *, grid: bool) -> None:
    """Find now what would otherwise stop a run hours in."""
    names = [stage.name for stage in stages]
    taggers = {stage.name for stage in stages if isinstance(stage, TaggerStage)}
    for at, stage in enumerate(stages):
        if stage.name in names[:at]:
            raise KanwuError(f"two stages are named {stage.name}")
        for source in (stage.start, getattr(stage, "teacher", None)):
            fitting = {each.name for each in stages[:at] if _can_start(stage, each)}
            if source in names and source not in fitting:
                raise KanwuError(
                    f"stage {stage.name}: {source} is not an earlier stage to start from"
                )
        stage.check()
    trained = [stage for stage in stages if kind_of(stage).export]
    if not trained:
        raise KanwuError("no [[stage]] trains a network")
    if grid and not any(getattr(trained[-1], key, ()) for key in ("dev", "learner_dev")):
        raise KanwuError(f"stage {trained[-1].name} needs `dev` files to choose the best run by")
    for name in (model.tagger, model.screen) if model else ():
        if name and name not in taggers:
            raise KanwuError(f"[model] names {name}, which is not a tagger stage")


def _can_start(stage: Stage, earlier: Stage) -> bool:
    """A stage goes on from a tagger, or from one of its own kind. The decoder needs a tagger."""
    alike = type(earlier) is type(stage) and not isinstance(stage, DecoderStage)
    return isinstance(earlier, TaggerStage) or (alike and kind_of(earlier).export is not None)
