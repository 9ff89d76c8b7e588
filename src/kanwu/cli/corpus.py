"""`kanwu corpus`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from kanwu.checker.config import find_config, read_config
from kanwu.checker.settings import make_settings
from kanwu.cli.options import NO_OPTIONS, Options
from kanwu.cli.progress import ProgressBar
from kanwu.cli.terminal import complain, counted, emit, printable, tell
from kanwu.corpus.job import Summary, correct_corpus
from kanwu.corpus.plan import make_plan
from kanwu.corpus.table import Columns

_NAMED = 5


def corpus(
    source: Annotated[Path, Parameter(name="IN")],
    output: Annotated[Path, Parameter(name="OUT")],
    /,
    *,
    field: Annotated[tuple[str, ...], Parameter(show_default=False)] = ("text",),
    prefix: Annotated[str, Parameter(show_default=False)] = "",
    overwrite: bool = False,
    ray: str | None = None,
    config: Path | None = None,
    options: Options = NO_OPTIONS,
) -> int:
    """Correct a data set, on this machine or a Ray cluster.

    Each row comes out once, as it was, with FIELD_corrected and FIELD_edits added. A bad row goes
    to a rejects file. After a stop, the same command goes on. The exit code is 0 if every file was
    written, and 2 if not.

    Parameters
    ----------
    source
        A file of JSON Lines, CSV, TSV or Parquet, or a folder of them.
    output
        The file or the folder to write.
    field
        The column or key that holds the text; by default, text. May be repeated.
    prefix
        Put this before the names of the new columns.
    overwrite
        Replace output that other settings, another input or another program made.
    ray
        Run on the Ray cluster at HOST:PORT, or auto to find it, or local to start one.
    config
        A settings file to use in place of the nearest kanwu.toml.
    """
    plan = make_plan(source, output)
    found = read_config(config) if config else find_config(source)
    settings = make_settings(**found.options(**options.given()))
    if skipped := plan.passed_over:
        tell(f"passing over {counted(len(skipped), 'file')} of other kinds: {_some(skipped)}")
    bar = ProgressBar(sum(task.source.stat().st_size for task in plan.tasks))
    columns = Columns(tuple(dict.fromkeys(field)), prefix)
    try:
        summary = correct_corpus(
            plan, columns, settings, ray=ray, overwrite=overwrite, progress=bar.advance
        )
    finally:
        bar.hide()
    for path, error in summary.failures.items():
        complain(error, str(path))
    if summary.files:
        emit("".join(printable(line) + "\n" for line in _lines(summary)).encode())
    return 2 if summary.failures else 0


def _lines(summary: Summary) -> list[str]:
    total = summary.total
    lines = [
        f"{counted(total.rows, 'row')} written to {counted(len(summary.files), 'file')}; "
        f"{total.changed:,} changed by {counted(total.edits, 'edit')}"
    ]
    if rejects := [task.rejects for task, counts in summary.files.items() if counts.rejected]:
        lines.append(f"{counted(total.rejected, 'row')} rejected: see {_some(rejects)}")
    if summary.commonest:
        lines.append("The commonest edits:")
    return lines + [f'{count:>10,}  "{old}" → "{new}"' for old, new, count in summary.commonest]


def _some(paths: list[Path]) -> str:
    return ", ".join(map(str, paths[:_NAMED])) + ", …" * (len(paths) > _NAMED)
