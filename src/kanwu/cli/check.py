"""`kanwu check`."""

from collections.abc import Iterator
from importlib import import_module
from typing import Literal

from kanwu.cli.options import NO_OPTIONS, Options
from kanwu.cli.review import NO_INPUTS, Inputs, Result, Review
from kanwu.cli.terminal import counted, tell
from kanwu.errors import KanwuError
from kanwu.formats.plain import PlainText


def check(
    *paths: str,
    format: Literal["text", "json", "sarif", "github", "diff", "html"] = "text",
    inputs: Inputs = NO_INPUTS,
    options: Options = NO_OPTIONS,
) -> int:
    """Report the errors in files, folders or standard input.

    The exit code is 0 if there are none, 1 if there are some, and 2 if a file could not be read.

    Parameters
    ----------
    paths
        Files and folders, or - for standard input.
    format
        The kind of report.
    """
    review = Review(paths, inputs, options)
    counts: list[int] = []

    def results() -> Iterator[Result]:
        for result in review.results(lambda _: "balanced"):
            if format == "diff" and not isinstance(result.document, PlainText):
                review.fail(KanwuError("is not a text file, so it has no diff"), result.name)
                continue
            counts.append(len(result.findings))
            yield result

    import_module(f"kanwu.cli.reports.{format}").report(results())
    if format == "text" and (any(counts) or not review.failed):
        tell(f"{counted(sum(counts), 'finding')} in {counted(len(counts), 'file')}")
    return 2 if review.failed else int(any(counts))
