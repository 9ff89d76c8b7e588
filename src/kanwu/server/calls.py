"""From an HTTP request to a handler on a thread of its own, within the server's limits."""

import asyncio
import logging
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from kanwu.checker.config import Config
from kanwu.checker.settings import Settings
from kanwu.checker.sharing import SharingChecker
from kanwu.errors import KanwuError
from kanwu.server.access import Access, key_in
from kanwu.server.forms import fields
from kanwu.text.edit import Edit

_LOOK_UP_EVERY = 0.2
"""Seconds between looks at whether a waiting client is still there."""


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 32 << 20
    characters: int = 1_000_000
    matches: int = 10_000
    """In an answer of LanguageTool's protocol, where each repeats its sentence."""
    requests: int = 128
    """Being read, waiting or being checked."""
    upload_seconds: float = 60


class Call:
    """One request, as a handler sees it."""

    def __init__(self, service: Service, query: bytes, body: bytes) -> None:
        self.settings, self.limits = service.config.settings, service.limits
        self.query, self.body = query, body
        self.abandoned = False
        self._checker = service.checker

    @cached_property
    def form(self) -> dict[str, str]:
        """The parameters of the query and the body together."""
        return {name: values[-1] for name, values in fields(self.query + b"&" + self.body).items()}

    def admit(self, text: str) -> str:
        if len(text) > self.limits.characters:
            raise HTTPException(413, f"the text is over {self.limits.characters:,} characters long")
        return text

    def check(self, text: str, **options: object) -> list[Edit]:
        """`options`, which must be hashable, go on top of the server's settings as flags do."""
        (edits,) = self._checker(**options).check_many([self.admit(text)], progress=self._go_on)
        return edits

    def _go_on(self, _: int) -> None:
        if self.abandoned:
            raise ClientDisconnect


Handler = Callable[[Call], Response]


class Service:
    def __init__(self, settings: Settings, access: Access, limits: Limits) -> None:
        self.config, self.access, self.limits = Config(settings=settings), access, limits
        self.checker = lru_cache(maxsize=32)(self._make_checker)
        self._threads = ThreadPoolExecutor(limits.requests, "kanwu-request")
        self._busy = 0

    def _make_checker(self, **options: Any) -> SharingChecker:
        return SharingChecker(**self.config.options(**options))

    def endpoint(self, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        return partial(self._answer, handler)

    async def _answer(self, handler: Handler, request: Request) -> Response:
        self.access.check_site(request.headers)
        unlocked = self.access.accepts(key_in(request.headers))
        if not (unlocked or _is_languagetool(request)):
            raise _locked()
        if self._busy >= self.limits.requests:
            message = f"the server already has {self.limits.requests} requests; try again soon"
            raise HTTPException(429, message, {"Retry-After": "1"})
        self._busy += 1
        try:
            call = Call(self, request.scope["query_string"], await self._body(request))
            work = asyncio.wrap_future(self._threads.submit(self._run, handler, call, unlocked))
            while not work.done():
                await asyncio.wait([work], timeout=_LOOK_UP_EVERY)
                call.abandoned = not work.done() and await request.is_disconnected()
            return work.result()
        except ClientDisconnect:
            return Response(status_code=499)
        finally:
            self._busy -= 1

    async def _body(self, request: Request) -> bytes:
        limit = self.limits.body_bytes
        too_large = HTTPException(413, f"the request is larger than {limit:,} bytes")
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        body = bytearray()
        try:
            async with asyncio.timeout(self.limits.upload_seconds):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > limit:
                        raise too_large
        except TimeoutError:
            raise HTTPException(408, "the request took too long to arrive") from None
        return bytes(body)

    def _run(self, handler: Handler, call: Call, unlocked: bool) -> Response:
        try:
            if not (unlocked or self.access.accepts(call.form.get("apiKey", ""))):
                raise _locked()
            return handler(call)
        except HTTPException, ClientDisconnect:
            raise
        except (KanwuError, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise HTTPException(400, _cause(error)) from None
        except Exception as error:
            # An error's message may quote the text, so only its type and place are logged.
            frames = "".join(traceback.format_tb(error.__traceback__))
            logging.getLogger("kanwu").error("%s in a request:\n%s", type(error).__name__, frames)
            raise HTTPException(500, "the check failed; see the server's log") from None


def json_response(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


def refusal(request: Request, error: Exception) -> Response:
    """An error in the form that the protocol of the request's path has."""
    assert isinstance(error, HTTPException)
    if _is_languagetool(request):
        return PlainTextResponse(f"Error: {error.detail}", error.status_code, error.headers)
    body = msgspec.json.encode({"error": error.detail})
    return Response(body, error.status_code, error.headers, "application/json")


def _is_languagetool(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/v2/"))


def _locked() -> HTTPException:
    return HTTPException(401, "the API key is missing or wrong", {"WWW-Authenticate": "Bearer"})


def _cause(error: Exception) -> str:
    match error:
        case UnicodeDecodeError():
            return "the request is not in UTF-8"
        case RecursionError():
            return "the request is nested too deeply"
    return str(error).replace("`$.", "`")
