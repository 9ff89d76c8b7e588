"""Keeps each open document's diagnostics up to date."""

import asyncio
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from threading import Event
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from kanwu.checker.config import Config, allow_word, find_config, forget_configs
from kanwu.checker.sharing import SharingChecker
from kanwu.errors import KanwuError
from kanwu.lsp.buffer import Buffer
from kanwu.lsp.review import Review
from kanwu.text.chars import HAN_CHAR
from kanwu.text.edit import Edit, Level

PAUSE = 0.01
"""Seconds without a change before a check starts. Most editors have waited a while already."""
MAX_CHARACTERS = 2_000_000


class Session:
    def __init__(
        self, server: LanguageServer, flags: dict[str, Any], excludes: Callable[[Path], bool]
    ) -> None:
        self.buffers: dict[str, Buffer] = {}
        self._server, self._flags, self._excludes = server, flags, excludes
        self._reviews: dict[str, asyncio.Task[Review | None]] = {}
        self._checker = lru_cache(maxsize=16)(self._make_checker)
        self._told: set[str] = set()

    def update(self, buffer: Buffer) -> None:
        """Take a new version of a document, and give up the check of the one before."""
        self._drop(buffer.uri)
        self.buffers[buffer.uri] = buffer
        self._reviews[buffer.uri] = asyncio.create_task(self._publish(buffer))

    def close(self, uri: str) -> None:
        self._drop(uri)
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def reload(self) -> None:
        """Read the settings again, and check every open document with them."""
        forget_configs()
        self._told.clear()
        for buffer in list(self.buffers.values()):
            self.update(buffer)

    def allow(self, uri: str, word: str) -> None:
        try:
            file = allow_word(self._home(uri), word)
        except (KanwuError, OSError) as error:
            self._show(types.MessageType.Error, str(error))
        else:
            told = (
                f"已将“{word}”加入 {file}" if HAN_CHAR.search(word) else f"Added “{word}” to {file}"
            )
            self._show(types.MessageType.Info, told)
            self.reload()

    async def shown(self, uri: str) -> Review | None:
        """The review behind the diagnostics; None if the text changes before it is done."""
        if not (task := self._reviews.get(uri)):
            return None
        await asyncio.wait([task])
        return None if task.cancelled() else task.result()

    async def review(self, buffer: Buffer, default_level: Level) -> Review | None:
        """None if the document is left out, cannot be checked or has changed meanwhile."""
        given_up = Event()
        try:
            review = await asyncio.to_thread(self._review, buffer, default_level, given_up)
        except (KanwuError, OSError) as error:
            if str(error) not in self._told:  # Once, not at every keystroke.
                self._told.add(str(error))
                self._show(types.MessageType.Error, str(error))
            return None
        finally:
            given_up.set()
        return review if self.buffers.get(buffer.uri) is buffer else None

    async def _publish(self, buffer: Buffer) -> Review | None:
        await asyncio.sleep(PAUSE)
        review = await self.review(buffer, "balanced")
        diagnostics = review.diagnostics if review else []
        self._server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(buffer.uri, diagnostics, buffer.version)
        )
        return review

    def _review(self, buffer: Buffer, default_level: Level, given_up: Event) -> Review | None:
        config = find_config(self._home(buffer.uri))
        if buffer.path and self._excludes(buffer.path):
            return None
        if len(buffer.text) > MAX_CHARACTERS:
            raise KanwuError(f"{buffer.uri} is over {MAX_CHARACTERS:,} characters; use kanwu check")

        def go_on(_: int) -> None:
            if given_up.is_set():
                raise asyncio.CancelledError

        def check(text: str) -> list[Edit]:
            (edits,) = self._checker(config, default_level).check_many([text], progress=go_on)
            return edits

        return Review(buffer, check)

    def _make_checker(self, config: Config, default_level: Level) -> SharingChecker:
        options = config.options(**self._flags)
        options["level"] = options["level"] or default_level
        return SharingChecker(**options)

    def _home(self, uri: str) -> Path:
        """Where the search for settings starts. An unsaved document belongs to the workspace."""
        return Path(to_fs_path(uri) or self._server.workspace.root_path or Path.cwd())

    def _drop(self, uri: str) -> None:
        if self.buffers.pop(uri, None):
            self._reviews.pop(uri).cancel()

    def _show(self, type: types.MessageType, message: str) -> None:
        self._server.window_show_message(types.ShowMessageParams(type, f"Kanwu: {message}"))
