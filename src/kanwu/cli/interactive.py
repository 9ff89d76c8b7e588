"""Asks the user about each correction."""

import sys
import unicodedata
from pathlib import Path

from kanwu.checker.config import allow_word
from kanwu.cli.reports.text import describe
from kanwu.cli.review import Result
from kanwu.cli.terminal import has_colour, printable, tell
from kanwu.formats.document import Finding
from kanwu.text.edit import Edit
from kanwu.text.words import covering, words

_REACH = 8


class Interview:
    def __init__(self) -> None:
        self.over = False
        self._allowed: set[str] = set()

    def choose(self, result: Result) -> list[Finding]:
        """The findings that the user accepts. Those accepted before quitting are kept."""
        return [f for f in result.findings if not self.over and self._accepts(result, f)]

    def _accepts(self, result: Result, finding: Finding) -> bool:
        text, edit = result.document.text, finding.in_prose
        if any(_covers(word, text, edit) for word in self._allowed):
            return False
        print(describe(result, finding, has_colour(sys.stderr)), end="", file=sys.stderr)
        word = _word_at(text, edit)
        while True:
            prompt = f"[y] accept  [n] skip  [a] always allow “{word}”  [q] save and quit: "
            print(printable(prompt), end="", file=sys.stderr, flush=True)
            answer = sys.stdin.readline() or "q"
            tell("")
            match unicodedata.normalize("NFKC", answer).lower().split():
                case ["y" | "yes"]:
                    return True
                case ["n" | "no" | "s"]:
                    return False
                case ["q"]:
                    self.over = True
                    return False
                case ["a"]:
                    self._allowed.add(word)
                    tell(f"Allowed in {allow_word(Path(result.name), word)}")
                    return False


def _covers(word: str, text: str, edit: Edit) -> bool:
    """Whether `word` stands in `text` so that `edit` would change it."""
    return word in text[max(0, edit.start - len(word) + 1) : edit.end + len(word) - 1]


def _word_at(text: str, edit: Edit) -> str:
    """What stands in place of the word that `edit` would make; never one common character."""
    left = max(0, edit.start - _REACH)
    fixed = text[left : edit.start] + edit.replacement + text[edit.end : edit.end + _REACH]
    at, grown = edit.start - left, len(edit.replacement) - len(edit.original)
    found = covering(words(fixed), at, at + len(edit.replacement))
    start = min([edit.start, *(left + word.start for word in found)])
    end = max([edit.end, *(left + word.end - grown for word in found)])
    if end - start < 2 or not edit.original:
        start = min(start, max(0, edit.start - 1))
        end = max(end, edit.end + 1)
    return text[start:end].strip()
