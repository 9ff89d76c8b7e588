"""Who may use the server."""

import base64
import hmac
import ipaddress
import re
from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from kanwu.errors import KanwuError

EXTENSIONS = r"(?:chrome|moz|safari-web|ms-browser)-extension://[\w.-]+|app://obsidian\.md"
"""The origins of programs that the user installed. No web page can have one."""

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/\s*?#]+")
_KEY = re.compile("[!-~]+")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


@dataclass(frozen=True)
class Access:
    key: str | None = None
    origins: Collection[str] = ()

    def __post_init__(self) -> None:
        if self.key is not None and not _KEY.fullmatch(self.key):
            raise KanwuError("the API key must be ASCII letters, digits or signs, with no space")
        for origin in self.origins:
            if not _ORIGIN.fullmatch(origin):
                raise KanwuError(f"{origin!r} is not an origin, such as https://example.com")

    def check_site(self, headers: Headers) -> None:
        """Refuse a request that a browser makes for a page on another site."""
        host = headers.get("host", "localhost").lower()
        # Without a key, a site could point its own name at this machine and so pass as our page.
        if not (self.key or is_loopback(re.sub(r":\d*$", "", host).strip("[]"))):
            raise HTTPException(403, "without an API key, the server answers only as localhost")
        site = headers.get("sec-fetch-site")
        named = _ORIGIN.match(headers.get("origin") or headers.get("referer", ""))
        if site in ("same-origin", "none") or not (site or named or "origin" in headers):
            return
        origin = named[0] if named else ""
        own = not site and origin.partition("://")[2] == host
        if not (own or origin in self.origins or re.fullmatch(EXTENSIONS, origin)):
            raise HTTPException(403, "this site may not use the server; see --allow-origin")

    def accepts(self, key: str) -> bool:
        return self.key is None or hmac.compare_digest(key.encode(), self.key.encode())


def key_in(headers: Headers) -> str:
    """A bearer token, or the password of basic authentication."""
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        return value.strip()
    try:
        return base64.b64decode(value).decode().partition(":")[2]
    except ValueError:
        return ""
