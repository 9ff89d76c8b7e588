"""A project's settings file: kanwu.toml, or [tool.kanwu] in pyproject.toml."""

import os
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from kanwu.checker.dictionary import require_rules
from kanwu.checker.settings import KEYS, Settings, make_settings, require_known
from kanwu.checker.word_lists import read_replacements, read_words
from kanwu.errors import KanwuError
from kanwu.formats.saving import save
from kanwu.text.files import read_text

_OWN, _PYPROJECT = "kanwu.toml", "pyproject.toml"
_LISTS = ("allow", "glossary", "disable", "replace", "templates")


class _FileKeys(msgspec.Struct, rename="kebab"):
    """The keys that only a file has."""

    exclude: tuple[str, ...] = ()
    allow_files: tuple[str, ...] = ()
    glossary_files: tuple[str, ...] = ()
    replace_files: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Config:
    """The content of `file`. `exclude` holds .gitignore patterns, relative to `root`."""

    file: Path | None = None
    settings: Settings = field(default_factory=Settings)
    exclude: tuple[str, ...] = ()

    @property
    def root(self) -> Path | None:
        return self.file.parent if self.file else None

    def options(self, **flags: object) -> dict[str, Any]:
        """Keywords for a Checker. A flag adds to a list, and overrides any other key."""
        given = make_settings(**flags)
        options = msgspec.structs.asdict(self.settings)
        for key, flag in flags.items():
            if flag is not None:
                value = getattr(given, key)
                options[key] = (*options[key], *value) if key in _LISTS else value
        return options


_NO_CONFIG = Config()


def find_config(path: Path) -> Config:
    """The nearest settings at or above a file or folder. Each folder is looked at once."""
    return _nearest(_folder(path))


def forget_configs() -> None:
    """Make `find_config` look at the files again."""
    _nearest.cache_clear()


def read_config(file: Path) -> Config:
    """The settings in one named file."""
    table = _table(file)
    if table is None:
        raise KanwuError(f"{file} has no [tool.kanwu] table")
    return _config(file, table)


def allow_word(path: Path, word: str) -> Path:
    """Add `word` to the allow-list that governs `path`, and return the file that holds it.

    Without one, kanwu.toml is made at the top of the git repository, or else beside `path`.
    """
    import tomlkit

    folder = _folder(path)
    top = next((above for above in (folder, *folder.parents) if (above / ".git").exists()), folder)
    file = _nearest(folder).file or top / _OWN
    document = tomlkit.parse(read_text(file) if file.exists() else "")
    table: Any = document
    if "tool" in table:
        table = table["tool"]["kanwu"]
    if isinstance(table.setdefault("allow", []), str):
        table["allow"] = [table["allow"]]
    if word not in table["allow"]:
        table["allow"].append(word)
        save(file, tomlkit.dumps(document).encode())
        forget_configs()
    return file


def _folder(path: Path) -> Path:
    path = Path(os.path.normpath(path.absolute()))
    return path if path.is_dir() else path.parent


@cache
def _nearest(folder: Path) -> Config:
    for file in (folder / _OWN, folder / _PYPROJECT):
        if file.is_file() and (table := _table(file)) is not None:
            return _config(file, table)
    return _NO_CONFIG if folder == folder.parent else _nearest(folder.parent)


def _table(file: Path) -> dict[str, Any] | None:
    """Kanwu's keys in `file`. A pyproject.toml without them is not ours to find fault with."""
    text = read_text(file)
    if file.name == _PYPROJECT and "kanwu" not in text:
        return None
    try:
        document = tomllib.loads(text)
    except ValueError as error:  # not only TOMLDecodeError: a number may be too long
        raise KanwuError(f"{file} is not valid TOML: {error}") from error
    match document:
        case {"tool": {"kanwu": dict(table)}}:
            return table
    return None if file.name == _PYPROJECT else document


def _config(file: Path, table: dict[str, Any]) -> Config:
    root = file.parent
    try:
        require_known("key", table, KEYS + _FileKeys.__struct_encode_fields__)
        own = msgspec.convert(table, _FileKeys)
        inline = make_settings(**{key: table[key] for key in KEYS if key in table})
        model = inline.model
        if model and (local := root / Path(model).expanduser()).is_dir():
            model = str(local)
        listed = [each for name in own.replace_files for each in read_replacements(root / name)]
        settings = msgspec.structs.replace(
            inline,
            model=model,
            allow=inline.allow.union(*(read_words(root / name) for name in own.allow_files)),
            glossary=inline.glossary.union(*(read_words(root / n) for n in own.glossary_files)),
            replace=(*listed, *inline.replace),
            templates=tuple(str(root / Path(name).expanduser()) for name in inline.templates),
        )
        require_rules(settings)
    except (KanwuError, OSError, msgspec.ValidationError) as error:
        raise KanwuError(f"{file}: {error}".replace("`$.", "`")) from error
    return Config(file, settings, own.exclude)
