"""Subtitles: SRT, WebVTT and ASS. Cues that follow closely are read as running text."""

import html
import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from kanwu.errors import KanwuError
from kanwu.formats.html import ENTITY
from kanwu.formats.plain import PlainText
from kanwu.text.edit import Edit

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_TIME = r"(?:[0-9]{1,4}[:：])?[0-9]{1,2}[:：][0-9]{1,2}(?:[,.:，][0-9]{1,3})?"
_TIMING = re.compile(rf"\s*({_TIME})\s*-+ ?>\s*({_TIME})")
_SILENCE = 2.0
"""After this many seconds of silence, a cue does not go on from the one before."""


class Cue(NamedTuple):
    begins: float
    ends: float
    track: str
    """Cues of different tracks, such as signs and speech, are never one sentence."""
    start: int
    end: int


class _Subtitles(PlainText):
    _markup: re.Pattern[str]

    @abstractmethod
    def _cues(self) -> Iterator[Cue]: ...

    def _read(self) -> None:
        last = None
        for cue in self._cues():
            if last and cue.track == last.track and -0.5 < cue.begins - last.ends < _SILENCE:
                self.prose.pause()
            else:
                self.prose.end_paragraph()
            self._read_cue(cue.start, cue.end)
            last = cue

    def _read_cue(self, start: int, end: int) -> None:
        for token in self._markup.finditer(self.source, start, end):
            self._copy(start, token.start())
            start = token.end()
            if token.lastgroup == "line":
                self.prose.pause()
            elif token.lastgroup == "space":
                self.prose.stand_in(" ")
            elif token.lastgroup == "entity":
                self.prose.stand_in(html.unescape(token[0]))
        self._copy(start, end)

    def _harms_markup(self, edit: Edit) -> bool:
        """Whether the edit adds what could start a tag, or empties a line and so ends the cue."""
        around = self.source[edit.start - 1] + self.source[edit.end : edit.end + 1]
        return not (edit.replacement + around).strip() or any(
            edit.replacement.count(mark) > edit.original.count(mark) for mark in "<>{}\\"
        )


class Srt(_Subtitles):
    _markup = re.compile(
        r"<rt>[^<]*+|</?[A-Za-z0-9][^<>\r\n]*+>|\{[^{}\r\n]*+\}"
        rf"|(?P<line>\r\n?|\n|\\N)|(?P<entity>{ENTITY})"
    )

    def _cues(self) -> Iterator[Cue]:
        cue = None
        found = False
        for line in _LINE.finditer(self.source):
            timing = _TIMING.match(line[1])
            if cue and (timing or self._ends_cue(line)):
                yield cue
                cue = None
            if timing:
                cue = Cue(_seconds(timing[1]), _seconds(timing[2]), "", line.end(), line.end())
                found = True
            elif cue and line[1].strip() and not line[1].strip().isdigit():
                cue = cue._replace(end=line.end(1))
        if cue:
            yield cue
        if not found and self.source.strip() and not self.source.startswith("WEBVTT"):
            raise KanwuError("has no line of times such as 00:00:01,000 --> 00:00:02,000")

    def _ends_cue(self, line: re.Match[str]) -> bool:
        """Players read an SRT cue up to the next times, past any blank line."""
        return False


class WebVtt(Srt):
    def _ends_cue(self, line: re.Match[str]) -> bool:
        return not line[1]

    def _escape(self, text: str) -> str:
        return html.escape(text, quote=False)


class Ass(_Subtitles):
    # A drawing runs from a {\p1} tag to the next tag.
    _markup = re.compile(
        r"\{(?=[^{}]*\\p[1-9])[^{}]*+\}[^{]*+|\{[^{}]*+\}|(?P<line>\\[Nn])|(?P<space>\\h)"
    )

    def _cues(self) -> Iterator[Cue]:
        if self.source.strip() and not re.search(r"(?i)\[events\]", self.source):
            raise KanwuError("has no [Events] section")
        commas = 9
        for line in _LINE.finditer(self.source):
            kind, _, rest = line[1].partition(":")
            kind = kind.strip().lower()
            if kind == "format" and rest.strip().lower().endswith("text"):
                commas = rest.count(",")
            elif kind == "dialogue":
                *head, text = rest.split(",", commas)
                times = [time for field in head if re.fullmatch(_TIME, time := field.strip())]
                if len(head) < commas or len(times) < 2:
                    number = self.place(line.start()).line
                    raise KanwuError(f"line {number} lacks some of the fields of a Dialogue line")
                begins, ends = map(_seconds, times[:2])
                yield Cue(begins, ends, ",".join(head[3:5]), line.end(1) - len(text), line.end(1))


def _seconds(time: str) -> float:
    clock, _, fraction = re.sub("[,，]", ".", time).partition(".")
    parts = re.split("[:：]", clock)[:3]
    whole = sum(int(part) * 60**power for power, part in enumerate(reversed(parts)))
    return float(f"{whole}.{fraction}")
