"""Finds the files under a folder, honouring .gitignore and `exclude`."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from kanwu.checker.config import Config, find_config
from kanwu.errors import KanwuError

# Version control, installed packages, and the files that Word and macOS keep beside a document.
_NEVER = {".git", ".hg", ".svn", ".venv", "node_modules", "site-packages"}
_COMPANIONS = ("~$", "._")


class _Patterns(NamedTuple):
    root: Path
    spec: GitIgnoreSpec

    def verdict(self, path: Path) -> bool | None:
        """True if `path` is left out, False if a ! pattern takes it back in."""
        if path == self.root or not path.is_relative_to(self.root):
            return None
        name = path.relative_to(self.root).as_posix() + "/" * path.is_dir()
        return self.spec.check_file(name).include


@dataclass(frozen=True)
class Finder:
    exclude: tuple[str, ...]
    """Patterns from the command line. They count from the current folder and the one walked."""
    config: Config | None
    """The settings for all files, if they are not to be looked up."""

    def walk(self, folder: Path, failed: Callable[[OSError], None]) -> Iterator[Path]:
        """The regular files under `folder`, sorted. Symbolic links are not followed."""
        stack = [(folder, _inherited(_absolute(folder)))]
        while stack:
            here, ignores = stack.pop()
            try:
                ignores = [_ignore_file(_absolute(here), ".gitignore"), *ignores]
                kept = [
                    path
                    for path in sorted(here.iterdir())
                    if not (path.name in _NEVER or path.name.startswith(_COMPANIONS))
                    and not (path.is_symlink() or _ignored(_absolute(path), ignores))
                    and not self.excludes(path, folder)
                ]
            except OSError as error:
                failed(error)
                continue
            yield from filter(Path.is_file, kept)
            stack += [(path, ignores) for path in reversed(kept) if path.is_dir()]

    def excludes(self, path: Path, folder: Path = Path()) -> bool:
        path = _absolute(path)
        config = self.config or find_config(path.parent)
        lists = (Path(), self.exclude), (folder, self.exclude), (config.root, config.exclude)
        return any(
            _patterns(_absolute(root), lines).verdict(path)
            for root, lines in lists
            if root and lines
        )


def _inherited(folder: Path) -> list[_Patterns]:
    """The patterns from above `folder` in its repository, unless they would ignore all of it."""
    for depth, above in enumerate((folder, *folder.parents)):
        if (above / ".git").exists():
            ignores = [_ignore_file(each, ".gitignore") for each in folder.parents[:depth]]
            ignores.append(_ignore_file(above, ".git/info/exclude"))
            return [] if _ignored(folder, ignores) else ignores
    return []


def _ignored(path: Path, ignores: Sequence[_Patterns]) -> bool:
    """The nearest file that has a matching pattern decides."""
    verdicts = (patterns.verdict(path) for patterns in ignores if patterns.spec.patterns)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _ignore_file(root: Path, name: str) -> _Patterns:
    file = root / name
    text = os.fsdecode(file.read_bytes()).removeprefix("\ufeff") if file.is_file() else ""
    return _Patterns(root, GitIgnoreSpec.from_lines(filter(_is_valid, text.splitlines())))


@cache
def _patterns(root: Path, lines: tuple[str, ...]) -> _Patterns:
    for line in lines:
        if not _is_valid(line):
            raise KanwuError(f"exclude: {line!r} is not a .gitignore pattern")
    return _Patterns(root, GitIgnoreSpec.from_lines(lines))


def _is_valid(pattern: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([pattern])
    except ValueError, re.error:
        return False
    return True


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))
