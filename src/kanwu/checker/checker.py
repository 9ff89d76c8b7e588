"""The library's interface."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from kanwu.checker.settings import Device, Language, make_settings
from kanwu.text.edit import Edit, Kind, Level, Writer, apply_edits

if TYPE_CHECKING:
    from kanwu.checker.proofreader import Proofreader


class Checker:
    """Finds errors in text. The options are described in docs/settings.md.

    A Checker may be shared by threads and pickled. Checkers share their models, so that a second
    one costs little.
    """

    def __init__(
        self,
        *,
        language: Language = "auto",
        level: Level | None = None,
        writer: Writer = "native",
        only: Iterable[Kind] | None = None,
        allow: Iterable[str] = (),
        model: str | os.PathLike[str] | None = None,
        threads: int | None = None,
        device: Device | None = None,
        replace: Mapping[str, str] | Iterable[object] = (),
        glossary: Iterable[str] = (),
        disable: Iterable[str] = (),
        templates: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        self.settings = make_settings(
            language=language,
            level=level,
            writer=writer,
            only=only,
            allow=allow,
            model=model,
            threads=threads,
            device=device,
            replace=replace,
            glossary=glossary,
            disable=disable,
            templates=templates,
        )
        self._open()

    def _open(self) -> None:
        from kanwu.correctors.sessions import on_device  # keeps `import kanwu` quick

        with on_device(self.settings.device or "cpu"):
            self._proofreader = self._load()

    def _load(self) -> Proofreader:
        from kanwu.checker.proofreader import Proofreader

        return Proofreader(self.settings)

    def __getstate__(self) -> dict[str, Any]:
        return {"settings": self.settings}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.settings = state["settings"]
        self._open()

    def check(self, text: str) -> list[Edit]:
        """The edits that `text` needs, sorted and never overlapping; by default, balanced."""
        (edits,) = self.check_many([text])
        return edits

    def fix(self, text: str) -> str:
        """`text`, corrected. Nobody reviews these edits, so the default level is cautious."""
        (edits,) = self._proofreader.read([text], self.settings.level or "cautious", None)
        return apply_edits(text, edits)

    def check_many(
        self, texts: Iterable[str], *, progress: Callable[[int], object] | None = None
    ) -> Iterator[list[Edit]]:
        """`check` for each text: lazy, in order, and batched across texts.

        `progress` is called with the number of characters done since its last call.
        """
        if isinstance(texts, str):
            raise TypeError("check_many takes many texts; for one, call check")
        return self._proofreader.read(texts, self.settings.level or "balanced", progress)


def check(text: str) -> list[Edit]:
    """The edits that `text` needs, with the default settings."""
    return Checker().check(text)


def fix(text: str) -> str:
    """`text`, with the edits made that are safe to make unseen."""
    return Checker().fix(text)
