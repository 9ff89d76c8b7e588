"""Listening, and stopping."""

import signal
import socket
import sys

import uvicorn

from kanwu.errors import KanwuError
from kanwu.server.access import Access, is_loopback
from kanwu.server.app import HEADERS, make_app
from kanwu.server.calls import Service

_MOST_CONNECTIONS = 1000
_LONGEST_HEAD = 1 << 20
"""In bytes. A GET request has its text there."""


def listen(host: str, port: int, access: Access) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        if not (access.key or is_loopback(str(address[0]))):
            raise KanwuError(f"others can reach {host}, so set KANWU_API_KEY or give --api-key")
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise KanwuError(f"cannot listen on {host} port {port}: {error}") from error
    # Otherwise each answer's body waits 40 ms behind its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(service: Service) -> uvicorn.Server:
    config = uvicorn.Config(
        make_app(service),
        http="h11",  # Unlike the other parser, it bounds the size of a request's head.
        h11_max_incomplete_event_size=_LONGEST_HEAD,
        limit_concurrency=_MOST_CONNECTIONS,
        ws="none",
        lifespan="off",
        headers=list(HEADERS.items()),
        server_header=False,
        access_log=False,
        log_level="error",
    )
    return uvicorn.Server(config)


def run(server: uvicorn.Server, listener: socket.socket) -> None:
    """Serve until a signal comes, as the process's main task."""
    # uvicorn finishes its requests and then sends the signal again, which is to be a clean exit.
    signal.signal(signal.SIGTERM, lambda *_: setattr(server, "should_exit", True))
    # A small request takes the interpreter from a huge one many times, and waits this long for it.
    sys.setswitchinterval(0.001)
    server.run([listener])
