"""Two compact forms of training pairs: text with its errors marked, and labels kept apart."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from kanwu.errors import KanwuError
from kanwu.scoring.pairs import Pair
from kanwu.text.files import read_lines
from kanwu.train.noise.errors import Faulty, Fix

_MARK = re.compile(r"\{([^{}>]*)>([^{}>]*)\}")
_LABELS = re.compile(r"([0-9a-f]{10})((?:\t\d+ \d+ [^\t]*|\t\d+ \d+)*)")


def read_marked(path: Path) -> Iterator[Pair]:
    """A sentence a line, with errors as `{wrong>right}`. A blank line ends a document."""
    document = 0
    for number, line in _numbered(path):
        if not line:
            document += 1
            continue
        source, target = _MARK.sub(r"\1", line), _MARK.sub(r"\2", line)
        if "{" in source or "}" in source:
            raise KanwuError(f"{path}:{number}: an error is marked as {{wrong>right}}")
        yield Pair(source, (target,), f"{path.stem} {document}")


def digest(sentence: str) -> str:
    return hashlib.sha256(sentence.encode()).hexdigest()[:10]


def relabelled(pairs: Iterable[Pair], files: Iterable[str]) -> list[Pair]:
    """New pairs from those targets of `pairs` in which `files` mark further errors, or none.

    A line has a sentence's `digest` and then, after a tab each, its edits as `start end right`.
    So labels can be passed on where the sentences cannot.
    """
    sentences = {digest(pair.targets[0]): pair.targets[0] for pair in pairs}
    found = []
    for path in map(Path, files):
        for number, line in filter(lambda each: each[1], _numbered(path)):
            if not (match := _LABELS.fullmatch(line)):
                raise KanwuError(f"{path}:{number}: expected a digest, and edits after tabs")
            if not (source := sentences.get(match[1])):
                raise KanwuError(f"{path}:{number}: no file in `labelled` has this sentence")
            edits = (f"{edit} ".split(" ", 2) for edit in match[2].split("\t")[1:])
            fixes = [Fix(int(start), int(end), right[:-1]) for start, end, right in edits]
            found.append(Pair(source, (Faulty(source, fixes).fixed,)))
    return found


def _numbered(path: Path) -> Iterator[tuple[int, str]]:
    """A line that starts with # is a comment."""
    lines = enumerate(map(str.strip, read_lines(path)), 1)
    return ((number, line) for number, line in lines if not line.startswith("#"))
