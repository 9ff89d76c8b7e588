"""Kanwu's own interface. The descriptions here are those of the OpenAPI page."""

from dataclasses import asdict, dataclass
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from starlette.responses import Response

from kanwu import formats
from kanwu.checker.editing import read_buffer, word_to_allow
from kanwu.checker.settings import Language
from kanwu.errors import KanwuError
from kanwu.formats.document import Document, Finding
from kanwu.server.calls import Call, json_response
from kanwu.server.forms import fields
from kanwu.text.edit import Edit, Kind, Level, Writer, apply_edits

_Words = Annotated[tuple[Annotated[str, Meta(max_length=100)], ...], Meta(max_length=10_000)]


class Options(Struct, kw_only=True, forbid_unknown_fields=True):
    language: Language | None = None
    level: Level | None = None
    writer: Writer | None = None
    only: Annotated[frozenset[Kind] | None, Meta(description="Kinds to report.")] = None
    allow: Annotated[_Words, Meta(description="Words never to touch.")] = ()
    disable: Annotated[_Words, Meta(description="Ids of rules to switch off.")] = ()


class Text(Options, kw_only=True):
    """A text, with options that go on top of the server's settings."""

    text: str
    format: Literal["text", "markdown", "html"] = "text"


class File(Options, kw_only=True):
    name: Annotated[str, Meta(description="The file's name, which tells its format.")]
    field: Annotated[_Words, Meta(description="The columns or keys to read in a table.")] = ()


class FileToFix(File, kw_only=True):
    skip: Annotated[
        frozenset[int], Meta(description="The `start` of each edit that is not to be made.")
    ] = frozenset()
    accept: Annotated[bool, Meta(description="Change a Word file without tracking.")] = False


@dataclass(kw_only=True, frozen=True)
class Suggestion(Edit):
    """Replace `original`, from `start` to `end` in code points, with `replacement`."""

    word: Annotated[str | None, Meta(description="Allowing this word silences the edit.")]
    obstacle: Annotated[str | None, Meta(description="Why the edit cannot be made, if so.")]


class Checked(Struct):
    """The edits, sorted and never overlapping, and the level at which they were found."""

    edits: list[Suggestion]
    level: Level


class CheckedFile(Checked):
    """The prose of a file, and the edits to that prose."""

    text: str
    writable: bool
    tracks_changes: bool


class Fixed(Struct):
    text: str


def check(call: Call) -> Response:
    """Find the errors in a text."""
    given, document = _posted(call)
    level = _level(call, given, "balanced")
    findings = _findings(call, document, given, level)
    return json_response(Checked([_suggest(document, f, f.in_source) for f in findings], level))


def fix(call: Call) -> Response:
    """Correct a text. The default level is cautious."""
    given, document = _posted(call)
    findings = _findings(call, document, given, _level(call, given, "cautious"))
    edits = (finding.in_source for finding in findings if not finding.obstacle)
    return json_response(Fixed(apply_edits(given.text, edits)))


def check_file(call: Call) -> Response:
    """Find the errors in a file of any format that Kanwu reads."""
    given, document = _upload(call, File)
    level = _level(call, given, "balanced")
    edits = [_suggest(document, f, f.in_prose) for f in _findings(call, document, given, level)]
    return json_response(
        CheckedFile(edits, level, document.text, document.writable, document.tracks_changes)
    )


def fix_file(call: Call) -> Response:
    """Correct a file. Word gets tracked changes; without those the default level is cautious."""
    given, document = _upload(call, FileToFix)
    if not document.writable:
        raise KanwuError(f"{given.name} can be checked but not corrected")
    tracked = document.tracks_changes and not given.accept
    level = _level(call, given, "balanced" if tracked else "cautious")
    findings = _findings(call, document, given, level)
    chosen = [finding for finding in findings if finding.in_prose.start not in given.skip]
    data = document.corrected(chosen, tracked=tracked)
    return Response(data, media_type="application/octet-stream")


_LISTS = ("only", "allow", "disable", "field", "skip")


def _posted(call: Call) -> tuple[Text, Document]:
    given = msgspec.json.decode(call.body, type=Text)
    return given, read_buffer(call.admit(given.text), given.format)


def _upload[Upload: File](call: Call, shape: type[Upload]) -> tuple[Upload, Document]:
    query = {key: each if key in _LISTS else each[-1] for key, each in fields(call.query).items()}
    given = msgspec.convert(query, shape, strict=False)
    try:
        return given, formats.read(call.body, given.name, fields=given.field)
    except KanwuError as error:
        raise KanwuError(f"{given.name}: {error}") from error


def _level(call: Call, given: Options, default: Level) -> Level:
    return given.level or call.settings.level or default


def _findings(call: Call, document: Document, given: Options, level: Level) -> list[Finding]:
    options = {key: getattr(given, key) for key in Options.__struct_fields__} | {"level": level}
    return document.findings(call.check(document.text, **options))


def _suggest(document: Document, finding: Finding, edit: Edit) -> Suggestion:
    word = word_to_allow(document.text, finding.in_prose)
    return Suggestion(**asdict(edit), word=word, obstacle=finding.obstacle)
