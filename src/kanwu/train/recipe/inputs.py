"""Finds the files that a stage's settings name."""

import glob
import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from kanwu.correctors.manifest import EMBEDDED
from kanwu.errors import KanwuError
from kanwu.train.recipe.starts import CHECKPOINTS
from kanwu.train.settings import Stage

_NETWORK_SETTINGS = ("start", "teacher", "tagger")
_EMBEDDED = "embedded:"
_NO_EFFECT = ("save_seconds", "workers", "scorings", "int8_step")
"""The settings that a stage's weights do not depend on."""


def locate[S: msgspec.Struct](settings: S, data: Path, results: Mapping[str, Path]) -> S:
    """`settings` with full paths. `results` holds the file that each earlier stage makes."""
    found: dict[str, Any] = {}
    for key, value in msgspec.structs.asdict(settings).items():
        if isinstance(value, tuple):
            found[key] = tuple(file for name in value for file in _files(name, data, results))
        elif key in _NETWORK_SETTINGS and value:
            found[key] = _network(value, data, results)
    return msgspec.structs.replace(settings, **found)


def _files(name: str, data: Path, results: Mapping[str, Path]) -> list[str]:
    if name in results:
        return [str(results[name])]
    matches = (data / match for match in sorted(glob.glob(name, root_dir=data, recursive=True)))  # noqa: PTH207
    if files := [str(match) for match in matches if match.is_file()]:
        return files
    raise KanwuError(f"no file matches {name} in the data folder, {data}")


def _network(name: str, data: Path, results: Mapping[str, Path]) -> str:
    if name in results:
        return str(results[name])
    embedded = name.startswith(_EMBEDDED)
    path = EMBEDDED / f"{name.removeprefix(_EMBEDDED)}.safetensors" if embedded else data / name
    if path.exists():
        return str(path)
    if embedded or name.endswith(CHECKPOINTS):
        raise KanwuError(f"there is no checkpoint {path}")
    return name


def fingerprint(located: Stage, results: Mapping[str, Path]) -> str:
    """Changes when a setting or an input does, so that a stale result is never taken up."""
    made = {str(path): path.parent.name for path in results.values()}

    def identity(name: str) -> object:
        path = Path(name)
        if name in made or not path.exists():
            return made.get(name, name)
        if path.is_dir():
            return [identity(str(file)) for file in sorted(path.iterdir()) if file.is_file()]
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    facts = {k: v for k, v in msgspec.structs.asdict(located).items() if k not in _NO_EFFECT}
    for key, value in facts.items():
        if isinstance(value, tuple):
            facts[key] = list(map(identity, value))
        elif key in _NETWORK_SETTINGS and value:
            facts[key] = identity(value)
    return hashlib.sha256(msgspec.json.encode(facts)).hexdigest()[:10]
