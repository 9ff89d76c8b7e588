"""Writes new words into a sentence, with the spaces and the capitals that they need."""

from kanwu.correctors.english.lexicon import Lexicon
from kanwu.text.edit import OPAQUE
from kanwu.text.english_words import capitalised, find_words, first_word

Splice = tuple[int, int, str]
_STOPS = (".", "?", "!")


class Written:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text = text
        self.spans = list(find_words(text))
        self.words = [word.text for word in self.spans]
        self.lower = [word.lower() for word in self.words]
        self.first = first_word(self.words)
        self.shouted = text.isupper() and len(self.words) > 3
        self.finished = text.rstrip("\"'”’)]").endswith((*_STOPS, ":"))
        """False for a heading, an item of a list or a label."""
        self._lexicon = lexicon

    def is_name(self, at: int) -> bool:
        """Or a word of a title, or an identifier: whatever has a capital that it did not need."""
        word = self.words[at]
        inner = word[1:] != word[1:].lower()
        plain = self.shouted or word.partition("'")[0] == "I"
        return not plain and (inner or (at != self.first and word[0].isupper()))

    def recase(self, at: int, word: str) -> Splice:
        _, start, end = self.spans[at]
        return start, end, word[0] + self.text[start + 1 : end]

    def replace(self, at: int, count: int, new: str) -> Splice:
        """`count` words give way to `new`, which has only the capitals that it always has."""
        start, end = self.spans[at].start, self.spans[at + count - 1].end
        if not new:
            return self._delete(at)
        new = self._styled(new)
        if self.words[at][0].isupper() and (at == self.first or self.words[at] != "I"):
            new = capitalised(new)
        following = self._word(at + count)
        if new in _STOPS and self.words[at] not in _STOPS and following.islower():
            return self._through(start, new, at + count, capitalised(following))
        if new == "," and self.words[at] in _STOPS and following:
            return self._through(start, new, at + count, self._lexicon.uncapitalised(following))
        return start, end, new

    def insert(self, at: int, new: str) -> Splice:
        """Before word `at`."""
        new = self._styled(new)
        if at == self.first and self.words[at][0].isupper():
            start, end, rest = self.recase(at, self._inside(at))
            return start, end, f"{capitalised(new)} {rest}"
        if new == ",":
            return self.spans[at - 1].end, self.spans[at - 1].end, new
        if at == len(self.words) or (at > 0 and self.words[at - 1][-1].isalnum()):
            return self.spans[at - 1].end, self.spans[at - 1].end, f" {new}"
        return self.spans[at].start, self.spans[at].start, f"{new} "

    def swapped(self, at: int) -> str:
        first = self._inside(at) if at == self.first else self.words[at]
        return f"{self.words[at + 1]} {first}"

    def _delete(self, at: int) -> Splice:
        _, start, end = self.spans[at]
        following = self._word(at + 1)
        if not self.words[at][0].isalnum():
            tight = self.text[end : end + 1].isalnum() and self.text[start - 1 : start].isalnum()
            return start, end, " " * tight
        if at == self.first and self.words[at][0].isupper() and following.islower():
            return start, self.spans[at + 1].end, self.recase(at + 1, capitalised(following))[2]
        spaced_before, spaced_after = (self.text[i : i + 1] == " " for i in (start - 1, end))
        if spaced_after and not (spaced_before and following == OPAQUE):
            return start, end + 1, ""
        return start - spaced_before, end, ""

    def _through(self, start: int, new: str, at: int, word: str) -> Splice:
        """`new` from `start`, and the next word in another case."""
        first, end, recased = self.recase(at, word)
        return start, end, f"{new}{self.text[self.spans[at - 1].end : first] or ' '}{recased}"

    def _word(self, at: int) -> str:
        return self.words[at] if at < len(self.words) else ""

    def _inside(self, at: int) -> str:
        return self.words[at] if self.shouted else self._lexicon.uncapitalised(self.words[at])

    def _styled(self, new: str) -> str:
        new = capitalised(new) if new.partition("'")[0] == "i" else new
        if "'" not in self.text and any(mark in self.text for mark in "’“”"):
            new = new.replace("'", "’")
        return new.upper() if self.shouted else new
