"""Measures `kanwu serve` and `kanwu lsp` over loopback, and prints the table in docs/server.md.

    python benchmarks/servers.py TEXT [--seconds 60] [--requests 100000]

TEXT is clean Chinese, one sentence a line. No sentence is sent to a server twice, except where
the point is a changed document, so TEXT needs as many characters as are checked in `--seconds`.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, contextmanager
from dataclasses import fields
from functools import partial
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from select import select
from statistics import median, quantiles
from typing import Any, NamedTuple
from urllib.parse import urlencode

import cyclopts
import psutil
from lsprotocol import types
from pygls.lsp.client import LanguageClient

import kanwu
from kanwu.checker.sharing import CACHED_SENTENCES
from kanwu.lsp.positions import Lines
from kanwu.text.edit import apply_edits
from kanwu.text.files import read_lines

KANWU = [sys.executable, "-m", "kanwu"]
CLIENTS = 32
DOCUMENT = 20_000
HUGE = 500_000
CHANGES = 40
TYPOS = "他的身体很建康,我们迫不急待地出发了😀。"


class Server(NamedTuple):
    port: int
    process: psutil.Process

    def connect(self) -> closing[HTTPConnection]:
        return closing(HTTPConnection("127.0.0.1", self.port))


@contextmanager
def serving(folder: str) -> Iterator[Server]:
    command = [*KANWU, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            port = int(process.stderr.readline().rpartition(":")[2])
            yield Server(port, psutil.Process(process.pid))
        finally:
            process.terminate()


def post(connection: HTTPConnection, path: str, body: str) -> Any:
    connection.request("POST", path, body.encode())
    response = connection.getresponse()
    if response.status != 200:
        sys.exit(f"{path} answered {response.status}: {response.read().decode()}")
    return json.load(response)


def check(connection: HTTPConnection, text: str) -> list[dict[str, Any]]:
    return post(connection, "/v2/check", urlencode({"language": "auto", "text": text}))["matches"]


def latency(work: Callable[[str], object], texts: Iterable[str]) -> str:
    times = []
    for text in texts:
        start = time.perf_counter()
        work(text)
        times.append(time.perf_counter() - start)
    return summary(times)


def summary(times: list[float]) -> str:
    return (
        f"{median(times) * 1000:.0f} ms (95th percentile {quantiles(times, n=20)[-1] * 1000:.0f})"
    )


def paragraphs(sentences: list[str]) -> list[str]:
    return ["".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5)]


def document(sentences: list[str], size: int) -> str:
    return "\r\n\r\n".join([TYPOS, *paragraphs(sentences)])[:size]


def changes(text: str) -> Iterator[tuple[int, str]]:
    """The place of one changed character after another, each with the text that results."""
    for at in range(100, len(text), len(text) // CHANGES):
        at = text.index("的", at - 100)
        text = text[:at] + "地" + text[at + 1 :]
        yield at, text


def crowd(server: Server, texts: Iterator[str], seconds: float) -> tuple[list[str], float]:
    """The texts that all the clients together had checked, and how long that took."""
    start = time.perf_counter()
    done: list[str] = []

    def client(_: int) -> None:
        with server.connect() as connection:
            for text in texts:
                check(connection, text)
                done.append(text)
                if time.perf_counter() - start > seconds:
                    return

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(client, range(CLIENTS)))
    return done, time.perf_counter() - start


def throughput(server: Server, texts: list[str], seconds: float) -> str:
    """The server and the library take turns on the same texts, so that both meet the same noise."""
    checker, unsent = kanwu.Checker(), iter(texts)
    checker.check(TYPOS)
    size = served = direct = 0.0
    while served < seconds:
        done, took = crowd(server, unsent, min(10, seconds / 2))
        if not done:
            break
        start = time.perf_counter()
        list(checker.check_many(done))
        direct += time.perf_counter() - start
        size, served = size + sum(map(len, done)), served + took
    return (
        f"{size / served:,.0f} characters/s for {served:.0f} s, no error; "
        f"{direct / served:.0%} of `check_many`"
    )


def beside_a_huge_request(server: Server, huge: str, sentences: list[str]) -> str:
    with server.connect() as busy, server.connect() as connection:
        busy.request("POST", "/api/check", json.dumps({"text": huge}).encode())
        result = latency(lambda text: check(connection, text), sentences)
        if select([busy.sock], [], [], 0)[0]:
            sys.exit("the huge request ended too soon to be in the way")
    return result


def memory(server: Server, sentences: list[str], requests: int) -> str:
    text = "".join(filter(str.isalpha, "".join(sentences)))
    scraps = iter(list(dict.fromkeys(text[at : at + 4] for at in range(0, len(text), 4))))
    sizes, sent = [], 0
    for _ in range(5):
        done, _ = crowd(server, iter(list(islice(scraps, requests // 5))), float("inf"))
        sent += len(done)
        sizes.append(f"{server.process.memory_info().rss / 1e6:.0f}")
    return f"{', '.join(sizes)} MB after each fifth of {sent:,} requests"


@asynccontextmanager
async def editing(folder: str, text: str) -> AsyncIterator[tuple[LanguageClient, asyncio.Queue]]:
    """A client that has the first diagnostics of `text`, and the queue of later ones."""
    client, published = LanguageClient("benchmark", "1"), asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: published.put_nowait(p))
    await client.start_io(*KANWU, "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    item = types.TextDocumentItem(Path(folder, "document.md").as_uri(), "markdown", 0, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await published.get()
    yield client, published
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()


async def in_an_editor(folder: str, text: str) -> tuple[str, str]:
    """The time from a change to its diagnostics, and `text` after the action that fixes all."""
    async with editing(folder, text) as (client, published):
        return await change_and_fix(client, published, folder, text)


async def change_and_fix(
    client: LanguageClient, published: asyncio.Queue, folder: str, text: str
) -> tuple[str, str]:
    uri, lines = Path(folder, "document.md").as_uri(), Lines(text, "utf-16")
    times = []
    for version, (at, _) in enumerate(changes(text), 1):
        change = types.TextDocumentContentChangePartial(*lines.ranges([(at, at + 1)]), "地")
        named = types.VersionedTextDocumentIdentifier(version, uri)
        start = time.perf_counter()
        client.text_document_did_change(types.DidChangeTextDocumentParams(named, [change]))
        await published.get()
        times.append(time.perf_counter() - start)

    uri = Path(folder, "document.txt").as_uri()
    item = types.TextDocumentItem(uri, "plaintext", 0, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    (everywhere,) = lines.ranges([(0, len(text))])
    *_, fix_all = await client.text_document_code_action_async(
        types.CodeActionParams(
            types.TextDocumentIdentifier(uri), everywhere, types.CodeActionContext([])
        )
    )
    for edit in reversed(fix_all.edit.changes[uri]):
        start, end = lines.offset(edit.range.start), lines.offset(edit.range.end)
        text = text[:start] + edit.new_text + text[end:]
    return summary(times), text


def agreement(connection: HTTPConnection, folder: str, text: str, from_editor: str) -> str:
    def edits(objects: Iterable[dict[str, Any]]) -> list[kanwu.Edit]:
        return [kanwu.Edit(*(each[key.name] for key in fields(kanwu.Edit))) for each in objects]

    expected = kanwu.check(text)
    command = [*KANWU, "check", "-", "--format", "json"]
    printed = subprocess.run(command, input=text.encode(), cwd=folder, stdout=subprocess.PIPE)
    units = bytearray(text.encode("utf-16-le"))
    for match in reversed(check(connection, text)):
        span = slice(2 * match["offset"], 2 * (match["offset"] + match["length"]))
        units[span] = match["replacements"][0]["value"].encode("utf-16-le")
    answer = post(connection, "/api/check", json.dumps({"text": text}))
    same = {
        "command line": edits(map(json.loads, printed.stdout.splitlines())) == expected,
        "JSON": edits(answer["edits"]) == expected,
        "LanguageTool": units.decode("utf-16-le") == apply_edits(text, expected),
        "language server": from_editor == apply_edits(text, expected),
    }
    differing = ", ".join(name for name, is_same in same.items() if not is_same)
    return f"NO: {differing}" if differing else f"yes, all {len(expected)}"


def main(text: Path, /, *, seconds: float = 60, requests: int = 100_000) -> None:
    """Print the table.

    Parameters
    ----------
    text
        Clean Chinese, one sentence a line.
    seconds
        How long the clients keep the server busy.
    requests
        How many different requests the memory is watched over.
    """

    def row(name: str, result: str) -> None:
        print(f"| {name} | {result} |", flush=True)

    sentences = list(dict.fromkeys(filter(None, read_lines(text))))
    few, other, rest = sentences[:300], sentences[300:400], sentences[400:]
    written = document(rest, DOCUMENT)
    row("Measure", "Result")
    row("---", "---")
    with tempfile.TemporaryDirectory() as folder:
        with serving(folder) as server, server.connect() as connection:
            ask = partial(check, connection)
            row("One new sentence", latency(ask, few))
            ask(written)
            changed = f"One character changed in {DOCUMENT:,}"
            row(f"{changed}, HTTP", latency(ask, (each for _, each in changes(written))))
            took, fixed = asyncio.run(in_an_editor(folder, written))
            row(f"{changed}, language server", took)
            connection.close()  # The server has dropped it by now.
            row(
                "The same edits from every front end", agreement(connection, folder, written, fixed)
            )
            huge = document(rest, HUGE)
            name = f"One new sentence beside a request of {len(huge):,} characters"
            row(name, beside_a_huge_request(server, huge, other))
        for name, texts in {"five sentences": paragraphs(rest), "one sentence": rest}.items():
            with serving(folder) as server:
                row(f"{CLIENTS} clients, {name} a request", throughput(server, texts, seconds))
        with serving(folder) as server:
            row(f"Memory, with a cache of {CACHED_SENTENCES:,}", memory(server, rest, requests))


if __name__ == "__main__":
    cyclopts.run(main)
