"""The routes."""

import mimetypes
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import FileResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from kanwu.server import languagetool, openapi
from kanwu.server.access import EXTENSIONS
from kanwu.server.calls import Service, json_response, refusal

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
"""For every response."""

_PAGE = Path(__file__).parent / "page"


def make_app(service: Service) -> Starlette:
    # Windows may have another type for this in its registry, and browsers then refuse the page.
    mimetypes.add_type("text/javascript", ".js")
    guarded, either = service.endpoint, ["GET", "POST"]
    routes = [
        Route("/v2/check", guarded(languagetool.check), methods=either),
        Route("/v2/maxtextlength", guarded(languagetool.max_text_length), methods=either),
        # Clients ask for these two without their key.
        Route("/v2/languages", languagetool.languages, methods=either),
        Route("/v2/info", languagetool.info, methods=either),
        *(
            Route(path, guarded(handler), methods=["POST"])
            for path, (handler, *_) in openapi.OPERATIONS.items()
        ),
        Route("/healthz", lambda _: json_response({"status": "ok"})),
        Route("/openapi.json", lambda _: json_response(openapi.description())),
        Route("/docs", lambda _: FileResponse(_PAGE / "docs.html")),
        Route("/", lambda _: FileResponse(_PAGE / "index.html")),
        Mount("/page", StaticFiles(directory=_PAGE)),
        Mount("/swagger", StaticFiles(packages=[("swagger_ui", "static")])),
    ]
    cors = Middleware(
        CORSMiddleware,
        allow_origins=service.access.origins,
        allow_origin_regex=EXTENSIONS,
        allow_methods=either,
        allow_headers=["*"],
        allow_private_network=True,
    )
    return Starlette(routes=routes, middleware=[cors], exception_handlers={HTTPException: refusal})
