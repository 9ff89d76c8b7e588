"""`kanwu serve`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from kanwu.checker.config import find_config, read_config
from kanwu.checker.settings import make_settings
from kanwu.cli.options import NO_OPTIONS, Options
from kanwu.cli.terminal import tell
from kanwu.errors import require_extra


def serve(
    *,
    host: str = "127.0.0.1",
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = 8081,
    api_key: Annotated[str | None, Parameter(env_var="KANWU_API_KEY")] = None,
    allow_origin: Annotated[tuple[str, ...], Parameter(show_default=False)] = (),
    config: Path | None = None,
    options: Options = NO_OPTIONS,
) -> None:
    """Serve a web page, LanguageTool's protocol and a JSON interface.

    Parameters
    ----------
    host
        The address to listen on. One that other machines can reach needs an API key.
    port
        The port to listen on; 0 takes a free one.
    api_key
        The key that every check must then carry.
    allow_origin
        A site whose pages may use the server, such as https://example.com. May be repeated.
    config
        A settings file to use in place of the nearest kanwu.toml.
    """
    require_extra("server", "kanwu serve", ("starlette", "swagger_ui", "uvicorn"))
    from kanwu.server import running
    from kanwu.server.access import Access
    from kanwu.server.calls import Limits, Service

    found = read_config(config) if config else find_config(Path.cwd())
    settings = make_settings(**found.options(**options.given()))
    access = Access(api_key, {origin.lower().rstrip("/") for origin in allow_origin})
    with running.listen(host, port, access) as listener:
        service = Service(settings, access, Limits())
        server = running.make_server(service)
        service.checker().warm_up()
        tell(f"Kanwu is at {running.address_of(listener)}")
        running.run(server, listener)
