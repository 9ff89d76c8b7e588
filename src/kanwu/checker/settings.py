"""The options of a Checker, validated."""

import os
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any, Literal, get_args

import msgspec

from kanwu.correctors.replacements import Replacement
from kanwu.errors import KanwuError
from kanwu.text.edit import Kind, Level, Writer

Language = Literal["auto", "zh", "en"]
Device = Literal["cpu", "cuda"]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """What docs/settings.md describes. Make one with `make_settings`."""

    language: Language = "auto"
    level: Level | None = None
    writer: Writer = "native"
    only: frozenset[Kind] | None = None
    allow: frozenset[str] = frozenset()
    model: str | None = None
    threads: Annotated[int, msgspec.Meta(ge=1, le=1024)] | None = None
    device: Device | None = None
    replace: tuple[Replacement, ...] = ()
    glossary: frozenset[str] = frozenset()
    disable: frozenset[str] = frozenset()
    templates: tuple[str, ...] = ()


KEYS = Settings.__struct_fields__
_CHOICES = {"language": Language, "level": Level, "writer": Writer, "device": Device}


def make_settings(**options: object) -> Settings:
    """Settings from the values a caller would pass. None stands for an option's default."""
    require_known("option", options, KEYS)
    plain = {key: _plain(key, value) for key, value in options.items() if value is not None}
    try:
        settings = msgspec.convert(plain, Settings)
    except msgspec.ValidationError as error:
        raise KanwuError(f"wrong option: {error}".replace("`$.", "`")) from error
    if settings.only is not None and not settings.only:
        raise KanwuError("only is empty, so nothing would be reported: name a kind or leave it out")
    return settings


def require_known(what: str, names: Iterable[object], choices: Collection[str]) -> None:
    """Raise an error that names the first of `names` not among `choices`, and the choices."""
    for name in names:
        if not isinstance(name, str) or name not in choices:
            raise KanwuError(f"unknown {what} {name!r}; choose from {', '.join(choices)}")


def _plain(key: str, value: object) -> object:
    if key in _CHOICES:
        require_known(key, [value], get_args(_CHOICES[key]))
    elif key == "model" and isinstance(value, os.PathLike):
        return os.fspath(value)
    elif key == "templates":
        files = [value] if isinstance(value, os.PathLike) else _items(key, value)
        return _words(key, [os.fspath(f) if isinstance(f, os.PathLike) else f for f in files])
    elif key == "replace":
        return _replacements(value)
    elif key == "only":
        kinds = _words(key, value)
        require_known("kind", kinds, get_args(Kind))
        return kinds
    elif key in ("allow", "glossary", "disable"):
        return _words(key, value)
    return value


def _items(key: str, value: object) -> Iterable[Any]:
    if isinstance(value, str):
        return [value]
    if not isinstance(value, Iterable):
        raise KanwuError(f"{key} must be a list, not {value!r}")
    return value


def _words(key: str, value: object) -> list[str]:
    words = list(_items(key, value))
    for word in words:
        if not isinstance(word, str):
            raise KanwuError(f"{key} must hold strings, not {word!r}")
    return list(filter(None, map(str.strip, words)))


def _replacements(value: object) -> list[Replacement]:
    items = value.items() if isinstance(value, Mapping) else _items("replace", value)
    return [_replacement(item) for item in items]


def _replacement(item: object) -> Replacement:
    match item:
        case Replacement():
            return item
        case [str(text), str(to)]:
            return Replacement(text=text, to=to)
        case Mapping():
            require_known("key of a replacement", item, Replacement.__struct_fields__)
            try:
                return msgspec.convert(item, Replacement)
            except msgspec.ValidationError as error:
                raise KanwuError(f"wrong replacement {item!r}: {error}") from error
    raise KanwuError(f"a replacement is a pair of strings or a table, not {item!r}")
