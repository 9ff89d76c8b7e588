"""Everything that decides a job's edits, so that two kinds of work are never mixed."""

import hashlib
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path

import msgspec

from kanwu.checker.settings import Settings
from kanwu.correctors.loading import member_folder, model_folder
from kanwu.correctors.manifest import EMBEDDED, read_manifest
from kanwu.correctors.spec import Member


def identity(settings: Settings) -> dict[str, str]:
    """A digest of each setting. Files count by their content, wherever they lie."""
    values = msgspec.structs.asdict(settings)
    del values["threads"]
    folders = [EMBEDDED]
    if settings.model:
        _add_model(model_folder(settings.model), folders)
    values |= {
        "model": [_contents(_files(folder)) for folder in folders],
        "templates": _contents(map(Path, settings.templates)),
        "version of Kanwu": version("kanwu"),
    }
    return {
        name: hashlib.sha256(
            ascii(sorted(value) if isinstance(value, frozenset) else value).encode()
        ).hexdigest()
        for name, value in values.items()
    }


def _add_model(folder: Path, folders: list[Path]) -> None:
    if folder not in folders:
        folders.append(folder)
        for name in _members(read_manifest(folder)):
            _add_model(member_folder(folder, name), folders)


def _members(part: object) -> Iterator[str]:
    if isinstance(part, Member):
        yield from filter(None, [part.model])
    elif isinstance(part, msgspec.Struct):
        yield from _members(msgspec.structs.astuple(part))
    elif isinstance(part, tuple):
        for each in part:
            yield from _members(each)


def _files(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_file, folder.rglob("[!.]*")))


def _contents(files: Iterable[Path]) -> list[str]:
    digests = []
    for path in files:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digests
