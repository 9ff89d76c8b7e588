"""`kanwu fix`."""

from pathlib import Path

from kanwu.cli.interactive import Interview
from kanwu.cli.options import NO_OPTIONS, Options
from kanwu.cli.reports.text import location
from kanwu.cli.review import NO_INPUTS, STDIN, Inputs, Result, Review
from kanwu.cli.terminal import counted, emit, tell
from kanwu.errors import KanwuError
from kanwu.formats.document import Document
from kanwu.formats.plain import PlainText
from kanwu.formats.saving import save
from kanwu.text.edit import Level


def fix(
    *paths: str,
    write: bool = False,
    output: Path | None = None,
    accept: bool = False,
    interactive: bool = False,
    inputs: Inputs = NO_INPUTS,
    options: Options = NO_OPTIONS,
) -> int:
    """Correct files, folders or standard input, and print the result or save it.

    A Word file gets tracked changes, with the reasons as comments. The exit code is 0 if all went
    well, 1 if a file could not hold one of its corrections, and 2 if a file could not be read or
    written.

    Parameters
    ----------
    paths
        Files and folders, or - for standard input.
    write
        Save each file in place.
    output
        Save the result as this file.
    accept
        Change a Word file directly, without tracking.
    interactive
        Ask about each correction.
    """
    output = None if output in (Path("-"), Path("/dev/stdout")) else output
    if write and output:
        raise KanwuError("give --write or --output, not both")
    if STDIN in paths and (write or interactive):
        raise KanwuError(
            f"--{'write' if write else 'interactive'} needs a file, not standard input"
        )
    if not write and (len(paths) > 1 or any(Path(path).is_dir() for path in paths)):
        raise KanwuError("several files or a folder can only be corrected in place, with --write")

    def default_level(document: Document) -> Level:
        if not (write or output or isinstance(document, PlainText)):
            raise KanwuError("a Word file cannot be printed; give --output FILE or --write")
        reviewed = interactive or (document.tracks_changes and not accept)
        return "balanced" if reviewed else "cautious"

    review = Review(paths, inputs, options, writing=True)
    interview = Interview()
    incomplete = False
    for result in review.results(default_level):
        incomplete |= _tell_obstacles(result)
        try:
            chosen = [finding for finding in result.findings if not finding.obstacle]
            if interactive:
                chosen = interview.choose(result._replace(findings=chosen))
            data = result.document.corrected(chosen, tracked=not accept)
            if output or (write and chosen):
                _save(result, data, output or Path(result.name))
                tell(f"{output or result.name}: {counted(len(chosen), 'correction')}")
        except (KanwuError, OSError) as error:
            review.fail(error, getattr(error, "filename", None) or result.name)
            continue
        if not (write or output) and isinstance(result.document, PlainText):
            emit(data, result.document.encoding)
        if interview.over:
            break
    return 2 if review.failed else int(incomplete)


def _tell_obstacles(result: Result) -> bool:
    blocked = [finding for finding in result.findings if finding.obstacle]
    for finding in blocked:
        where = location(result, finding)
        tell(f"{where}: left as it is, since {finding.obstacle}: {finding.in_prose.message}")
    return bool(blocked)


def _save(result: Result, data: bytes, path: Path) -> None:
    in_place = result.name != STDIN and path.is_file() and path.samefile(result.name)
    if in_place and path.read_bytes() != result.document.data:
        raise KanwuError("changed while it was being checked, so it is left as it is")
    save(path, data)
