"""The messages that the language server answers."""

from collections.abc import Callable, Generator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from kanwu.lsp.buffer import Buffer
from kanwu.lsp.review import ALLOW_COMMAND, FIX_ALL
from kanwu.lsp.session import Session

_QUICK_FIX = types.CodeActionKind.QuickFix


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(
        self, params: types.DidChangeTextDocumentParams
    ) -> Generator[Any, Any]:
        """Leaves the change to `Buffer`; see `kanwu.lsp.positions` for why."""
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None


def make_server(flags: dict[str, Any], excludes: Callable[[Path], bool]) -> LanguageServer:
    """`flags` go on top of each document's settings."""
    server = LanguageServer("kanwu", version("kanwu"), protocol_cls=_Protocol)
    session = Session(server, flags, excludes)

    @server.feature(types.INITIALIZED)
    def watch_settings(_: types.InitializedParams) -> None:
        can = server.client_capabilities.workspace
        if (
            can
            and can.did_change_watched_files
            and can.did_change_watched_files.dynamic_registration
        ):
            method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
            watchers = [types.FileSystemWatcher("**/{kanwu,pyproject}.toml")]
            options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
            server.client_register_capability(
                types.RegistrationParams([types.Registration("settings", method, options)])
            )

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        encoding = server.workspace.position_encoding or types.PositionEncodingKind.Utf16
        session.update(Buffer.opened(params.text_document, encoding))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        if buffer := session.buffers.get(params.text_document.uri):
            session.update(buffer.changed(params))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        session.close(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(_: types.DidSaveTextDocumentParams) -> None:
        session.reload()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def settings_changed(_: types.DidChangeWatchedFilesParams) -> None:
        session.reload()

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([_QUICK_FIX, FIX_ALL]))
    async def actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, asked = params.text_document.uri, params.context.only or [_QUICK_FIX.value]
        can = server.client_capabilities.workspace
        versioned = bool(can and can.workspace_edit and can.workspace_edit.document_changes)
        found: list[types.CodeAction] = []
        if _QUICK_FIX in asked and (review := await session.shown(uri)):
            found += review.quick_fixes(params.range, versioned)
        # Editors run this one on saving, where nobody reviews the edits.
        wanted = {"source", "source.fixAll", FIX_ALL}.intersection(asked)
        buffer = session.buffers.get(uri)
        if wanted and buffer and (review := await session.review(buffer, "cautious")):
            found += review.fix_all(FIX_ALL, versioned)
        return found

    @server.command(ALLOW_COMMAND)
    def allow(uri: str, word: str) -> None:
        session.allow(uri, word)

    return server
