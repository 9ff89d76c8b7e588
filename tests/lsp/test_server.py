"""`kanwu lsp` with the real model, through pytest-lsp's client."""

import asyncio
import sys
from ast import literal_eval
from collections import defaultdict
from operator import itemgetter

import pytest
import pytest_asyncio
from lsprotocol import types
from pytest_lsp import LanguageClient

import kanwu
from kanwu.lsp.positions import Lines
from kanwu.text.edit import apply_edits

pytestmark = pytest.mark.asyncio

TEXT = (
    "😀𠮷他的身体很建康,请放心。\r\n\f\u2028\r\n我们迫不急待地👨‍👩‍👧出发了。他的的发言很精彩。\r\n"
)
EVERYWHERE = types.Range(types.Position(0, 0), types.Position(99, 0))


class Editor:
    def __init__(self, folder, encoding):
        self.folder, self.encoding = folder, encoding
        self.client = LanguageClient()
        self.published = defaultdict(asyncio.Queue)
        self.messages = []

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.published[params.uri].put_nowait(params)

        @self.client.feature(types.WINDOW_SHOW_MESSAGE)
        def shown(params):
            self.messages.append(params.message)

    async def open(self, name, text, language="plaintext"):
        self.uri = name if ":" in name else (self.folder / name).as_uri()
        item = types.TextDocumentItem(self.uri, language, 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.diagnostics(1)

    def change(self, version, text, start, end, new):
        (where,) = Lines(text, self.encoding).ranges([(start, end)])
        document = types.VersionedTextDocumentIdentifier(version, self.uri)
        changes = [types.TextDocumentContentChangePartial(where, new)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))
        return text[:start] + new + text[end:]

    async def diagnostics(self, version):
        params = await asyncio.wait_for(self.published[self.uri].get(), 60)
        assert params.version == version
        return list(params.diagnostics)

    async def actions(self, where=EVERYWHERE, only=None):
        document, context = (
            types.TextDocumentIdentifier(self.uri),
            types.CodeActionContext([], only),
        )
        params = types.CodeActionParams(document, where, context)
        return await self.client.text_document_code_action_async(params)

    def marked(self, text, diagnostics):
        at = Lines(text, self.encoding).offset
        return [text[at(each.range.start) : at(each.range.end)] for each in diagnostics]

    def applied(self, text, action):
        at = Lines(text, self.encoding).offset
        (changes,) = action.edit.document_changes
        for edit in reversed(changes.edits):
            text = text[: at(edit.range.start)] + edit.new_text + text[at(edit.range.end) :]
        return text


@pytest_asyncio.fixture
async def editor(request, tmp_path):
    editor = Editor(tmp_path, getattr(request, "param", "utf-16"))
    await editor.client.start_io(sys.executable, "-m", "kanwu", "lsp", "--stdio")
    capabilities = types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[editor.encoding]),
        workspace=types.WorkspaceClientCapabilities(
            workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True)
        ),
    )
    params = types.InitializeParams(capabilities, root_uri=tmp_path.as_uri())
    answer = await editor.client.initialize_session(params)
    assert answer.capabilities.position_encoding == editor.encoding
    yield editor
    await editor.client.shutdown_session()
    await editor.client.stop()
    assert editor.client._server.returncode == 0


@pytest.mark.parametrize("editor", ["utf-8", "utf-16", "utf-32"], indirect=True)
async def test_the_same_edits_as_the_library_while_the_text_changes(editor):
    await editor.open("a.txt", TEXT)
    at = TEXT.index("出发")
    text = editor.change(2, TEXT, at, at + 2, "回家")
    found, expected = await editor.diagnostics(2), kanwu.check(text)
    assert len(expected) >= 2
    assert [(each.code, each.message) for each in found] == [(e.rule, e.message) for e in expected]
    for diagnostic, edit in zip(found, expected, strict=True):
        first, *_, everything = await editor.actions(diagnostic.range)
        assert editor.applied(text, first) == apply_edits(text, [edit])
        assert editor.applied(text, everything) == apply_edits(text, expected)
        assert first.edit.document_changes[0].text_document.version == 2


async def test_formats(editor):
    (editor.folder / "kanwu.toml").write_text(
        'only = ["custom"]\nexclude = ["old"]\nreplace = {"登陆" = "登录"}', "utf-8"
    )
    markdown = "请登**陆**。\n\n```\n登陆\n```\n\n登陆 <!-- kanwu-disable-line -->"
    html = "<p title='登陆'>请登陆。</p><script>登陆</script>"
    assert editor.marked(markdown, await editor.open("a.md", markdown)) == ["陆"]
    assert editor.marked(markdown, await editor.open("untitled:1", markdown, "markdown")) == ["陆"]
    assert editor.marked(html, await editor.open("a.html", html, "html")) == ["登陆"]
    assert len(await editor.open("a.txt", html)) == 3
    assert await editor.open("old/a.txt", html) == []


async def test_only_the_last_of_quick_changes_is_answered(editor):
    await editor.open("a.txt", "")
    # Far too long to be checked before the next change arrives.
    long = "".join(f"这里写着{chr(0x4E00 + n)}字。" for n in range(20_000))
    editor.change(2, "", 0, 0, long)
    await asyncio.sleep(0.2)
    text = editor.change(3, long, 0, len(long), "你好,世界。")
    assert editor.marked(text, await editor.diagnostics(3)) == [","]
    closing = types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(editor.uri))
    editor.client.text_document_did_close(closing)
    assert await editor.diagnostics(None) == []
    assert not await editor.actions()


async def test_fixing_on_save_is_cautious(editor):
    text = "你好,世界。。。"
    await editor.open("a.txt", text)
    (action,) = await editor.actions(only=["source.fixAll"])
    reviewed = (await editor.actions())[-1]
    assert editor.applied(text, action) == kanwu.fix(text) != editor.applied(text, reviewed)


async def test_adding_to_the_dictionary(editor):
    assert await editor.open("a.txt", "他的身体很建康。")
    _, action = await editor.actions()
    # The client takes any action with a command for a bare command, and turns that into a string.
    params = types.ExecuteCommandParams(
        *itemgetter("command", "arguments")(literal_eval(action.command))
    )
    await editor.client.workspace_execute_command_async(params)
    assert await editor.diagnostics(1) == []
    assert "建康" in (editor.folder / "kanwu.toml").read_text("utf-8")


async def test_wrong_settings_are_told_once_and_can_be_mended(editor):
    (settings := editor.folder / "kanwu.toml").write_text("levle = 1")
    assert (
        await editor.open("a.txt", "你好,世界。") == await editor.open("b.txt", "你好,世界。") == []
    )
    (message,) = editor.messages
    assert "levle" in message
    settings.write_text("")
    changed = types.FileEvent(settings.as_uri(), types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([changed]))
    assert len(await editor.diagnostics(1)) == 1
