"""LanguageTool's annotated text: the client has already told the prose from the markup."""

from collections.abc import Iterable, Sequence

import msgspec

from kanwu.errors import KanwuError
from kanwu.formats.document import Document, Finding
from kanwu.text.edit import apply_edits


class Part(msgspec.Struct, rename="camel", gc=False):
    text: str | None = None
    markup: str | None = None
    interpret_as: str | None = None

    def __post_init__(self) -> None:
        if (self.text is None) == (self.markup is None):
            raise KanwuError("a part of 'annotation' needs either 'text' or 'markup'")
        if self.text is not None and self.interpret_as is not None:
            raise KanwuError("'interpretAs' goes with 'markup', not with 'text'")


class _Data(msgspec.Struct):
    text: str | None = None
    annotation: list[Part] | None = None


class AnnotatedText(Document):
    def __init__(self, parts: Iterable[Part]) -> None:
        super().__init__(b"")
        pieces: list[str] = []
        size = 0
        for part in parts:
            self.prose.add(part.text or "", size)
            self.prose.stand_in(part.interpret_as or "")
            pieces.append(part.text or part.markup or "")
            size += len(pieces[-1])
        self.source = "".join(pieces)
        self.data = self.source.encode()

    def _write(self, findings: Sequence[Finding], tracked: bool) -> bytes:
        return apply_edits(self.source, (finding.in_source for finding in findings)).encode()


def read_annotated(text: str | None, data: str | None) -> AnnotatedText:
    """The document in whichever of the two parameters was given."""
    if (text is None) == (data is None):
        raise KanwuError("give either the parameter 'text' or 'data', in a URL-encoded form")
    try:
        given = _Data(text) if data is None else msgspec.json.decode(data, type=_Data)
    except msgspec.DecodeError as error:
        raise KanwuError(f"cannot read 'data': {error}") from error
    if (given.text is None) == (given.annotation is None):
        raise KanwuError("'data' needs either 'text' or 'annotation'")
    return AnnotatedText(given.annotation or [Part(given.text or "")])
