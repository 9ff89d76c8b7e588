"""Files of templates: one a line, with tabs between its fields."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import rjieba

from kanwu.correctors.redundancy.patterns import Classes, Match, Pattern, normalised, word_list
from kanwu.errors import KanwuError
from kanwu.text.files import read_lines, tab_cells
from kanwu.text.script import simplified_reading

ALL = "redundancy"
"""The rule id that stands for all the built-in templates."""
PREFIX = f"{ALL}."
BUILT_IN = Path(__file__).with_name("templates.tsv")
FIELDS = ("id", "level", "fault", "pattern", "reason", "example")

_CHOICES = {"level": ("balanced", "thorough"), "fault": ("style", "grammar")}
_ID = re.compile(r"[\w.-]+")
_CLASS = re.compile(r"(@\w+)\s*=(.*)")
_MENTION = re.compile("《[^《》]*》|“[^“”]{1,8}”")


class Template(NamedTuple):
    id: str
    level: str
    fault: str
    pattern: Pattern
    reason: str
    example: str = ""
    own: bool = False
    """Whether it is from a user's file."""

    @property
    def rule(self) -> str:
        return PREFIX + self.id

    def matches(self, reading: str) -> Iterator[Match]:
        """Those that start and end between words, and are not in a title or a quoted phrase."""
        if found := list(self.pattern.matches(reading)):
            joints = word_joints(reading)
            mentions = [mention.span() for mention in _MENTION.finditer(reading)]
            for match in found:
                if all(joints.issuperset(run) for run in match.runs) and not any(
                    left < start and end < right
                    for start, end in match.runs
                    for left, right in mentions
                ):
                    yield match

    def line(self) -> str:
        return "\t".join([*self[:3], self.pattern.text, self.reason, self.example])


def word_joints(reading: str) -> set[int]:
    """Where words meet, also within a compound of the dictionary's, such as 应邀出席."""
    joints, start = {0}, 0
    for word in rjieba.cut(reading, False):
        halves = (cut for cut in range(2, len(word) - 1) if rjieba.has_word(word[:cut]))
        joints.update(start + cut for cut in halves if rjieba.has_word(word[cut:]))
        start += len(word)
        joints.add(start)
    return joints


def load_templates(files: Iterable[str | Path], *, built_in: bool = True) -> list[Template]:
    """The templates in `files`, then the built-in ones. A user's displaces one with its id."""
    by_id = {each.id: each for file in files for each in read_templates(Path(file))}
    rest = _built_in()[0] if built_in else []
    return [*by_id.values(), *(each for each in rest if each.id not in by_id)]


def read_templates(path: Path) -> list[Template]:
    """A user's file, which may use the built-in word lists. Its examples are tried."""
    return _read(path, _built_in()[1], own=True)[0]


@cache
def _built_in() -> tuple[list[Template], Classes]:
    return _read(BUILT_IN, {}, own=False)


def _read(path: Path, known: Classes, *, own: bool) -> tuple[list[Template], Classes]:
    classes, by_id = dict(known), {}
    for number, line in enumerate(read_lines(path), 1):
        cells = tab_cells(line)
        if not cells[0] or cells[0][0] == "#" or cells[0].lower() == FIELDS[0]:
            continue
        try:
            if cells[0][0] == "@" and (defined := _CLASS.fullmatch(normalised(cells[0]))):
                classes[defined[1]] = word_list(defined[2], classes)
                continue
            template = _template(cells if len(cells) > 1 else line.split(), classes, own)
            if template.id in by_id:
                raise KanwuError(f"the id {template.id} is used twice")
            if (
                own
                and template.example
                and not any(template.matches(simplified_reading(template.example)))
            ):
                raise KanwuError("the pattern does not match whole words of its example")
            by_id[template.id] = template
        except KanwuError as error:
            raise KanwuError(f"{path}:{number}: {error}") from error
    return list(by_id.values()), classes


def _template(cells: list[str], classes: Classes, own: bool) -> Template:
    if len(cells) < len(FIELDS) - 1 or cells[0].lower() in FIELDS:
        raise KanwuError(f"expected {', '.join(FIELDS)}, in that order, with tabs between them")
    name, level, fault, pattern, reason, example, *_ = *cells, ""
    for (field, choices), value in zip(_CHOICES.items(), (level, fault), strict=True):
        if value.lower() not in choices:
            raise KanwuError(f"the {field} must be {' or '.join(choices)}, not {value!r}")
    if not _ID.fullmatch(name):
        raise KanwuError(f"an id has only letters, digits, dots and hyphens, unlike {name!r}")
    name = name.removeprefix(PREFIX)
    parsed = Pattern(pattern, classes)
    if own:
        parsed.validate()
    return Template(name, level.lower(), fault.lower(), parsed, reason, example, own)
