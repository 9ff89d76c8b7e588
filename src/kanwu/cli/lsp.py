"""`kanwu lsp`."""

import os
import sys
from typing import Annotated

from cyclopts import Parameter

from kanwu.checker.settings import make_settings
from kanwu.cli.options import NO_OPTIONS, Options
from kanwu.errors import require_extra


def lsp(
    *, stdio: Annotated[bool, Parameter(show=False)] = True, options: Options = NO_OPTIONS
) -> None:
    """Run a language server on standard input and output.

    Parameters
    ----------
    stdio
        Some editors add this flag to every language server's command.
    """
    require_extra("lsp", "kanwu lsp", ("pygls",))
    from kanwu.cli.folders import Finder
    from kanwu.lsp.server import make_server

    flags = options.given()
    make_settings(**flags)
    # pygls closes its output on exit, so it gets a copy.
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as output:
        make_server(flags, Finder((), None).excludes).start_io(stdout=output)
