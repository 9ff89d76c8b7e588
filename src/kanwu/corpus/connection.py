"""Joins a Ray cluster, or starts a private one on this machine."""

import logging
import os
import secrets
import site
import socket
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from kanwu.errors import KanwuError, require_extra

LOCAL = "local"

_PATIENCE = 10


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """The module `ray`, connected to `address`: HOST:PORT, auto or local."""
    require_extra("ray", "--ray", ["ray", "pyarrow", "pandas"])
    options: dict[str, Any] = {}
    with ExitStack() as stack:
        if address == LOCAL:
            # The actors get the real home back, for the cache of models in it.
            home = {"env_vars": {"HOME": str(Path.home())}}
            options = {"include_dashboard": False, "runtime_env": home}
            stack.enter_context(_environment(stack.enter_context(private_environment())))
        elif address != "auto":
            _require_reachable(address)
        ray = import_module("ray")  # only now, since it reads those variables
        stack.callback(ray.shutdown)
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
        except (ConnectionError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
            cause = " ".join(str(error).split())
            raise KanwuError(f"cannot join the Ray cluster at {address}: {cause}") from error
        if address == LOCAL:
            stack.enter_context(_environment(home["env_vars"]))
        yield ray


@contextmanager
def private_environment() -> Iterator[dict[str, str]]:
    """Variables under which Ray listens only on loopback, wants a token, and calls nobody.

    Even with usage statistics off, its head asks the clouds' metadata services where it is,
    unless it finds a cluster's settings in its home. So it is given a home that has some.
    """
    with tempfile.TemporaryDirectory(prefix="kanwu-ray-") as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        yield {
            "HOME": home,
            "PYTHONUSERBASE": site.getuserbase(),
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(),
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on every system, this means loopback
            "RAY_USAGE_STATS_ENABLED": "0",
        }


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)


def _require_reachable(address: str) -> None:
    """Ray itself would try for many minutes."""
    try:
        parts = urlsplit(f"//{address}")
        if parts.path or not (parts.hostname and parts.port):
            raise ValueError
        socket.create_connection((parts.hostname, parts.port), _PATIENCE).close()
    except ValueError:
        raise KanwuError(
            f"--ray takes HOST:PORT, auto or local, not {address}; run it on a node of the cluster"
        ) from None
    except OSError as error:
        raise KanwuError(
            f"no Ray cluster answers at {address}: {error.strerror or error}"
        ) from error
