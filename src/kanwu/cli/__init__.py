"""The `kanwu` command. Each subcommand's module is imported only when it runs."""

import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter, UnknownCommandError

from kanwu.cli.terminal import complain, tell
from kanwu.errors import KanwuError

COMMANDS = {
    "check": "Report the errors in files, folders or standard input.",
    "fix": "Correct files, folders or standard input.",
    "serve": "Serve a web page, LanguageTool's protocol and a JSON interface.",
    "lsp": "Run a language server for editors.",
    "corpus": "Correct a data set, on this machine or a Ray cluster.",
    "score": "Score a system's corrections against references.",
    "vote": "Combine several systems' corrections by voting on each edit.",
    "rank": "Score and rank corrections of a sentence.",
    "templates": "Propose redundancy templates from corrected pairs or questions.",
    "train": "Train a model from a recipe.",
    "adapt": "Adapt the model to your own clean text.",
    "noise": "Plant errors in clean text to make training pairs.",
    "export": "Turn checkpoints into a model folder.",
}

app = App(
    name="kanwu",
    help="An offline proofreader for Chinese and English.",
    default_parameter=Parameter(negative=()),
    result_action="return_int_as_exit_code_else_zero",
    print_error=False,
    exit_on_error=False,
)
for order, (name, summary) in enumerate(COMMANDS.items()):
    app.command(f"kanwu.cli.{name}:{name}", help=summary, sort_key=order)


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    try:
        code: int = app(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits, and would report the same error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except UnknownCommandError:  # Its own message would import every command.
        tell(f"kanwu: unknown command {arguments[0]!r}; choose from {', '.join(COMMANDS)}")
        return 2
    except (CycloptsError, KanwuError, OSError) as error:
        complain(error)
        return 2
    return code


def main() -> None:
    sys.exit(run(sys.argv[1:]))
