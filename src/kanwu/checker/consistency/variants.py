"""A name or a term that is written one way many times, and once another way that sounds alike."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import rjieba

from kanwu.checker.consistency.context import finding, plain
from kanwu.checker.consistency.homophones import lone_forms
from kanwu.correctors.ngrams import embedded_ngrams
from kanwu.text.chars import HAN_RUN
from kanwu.text.edit import Edit, Level, merge_edits
from kanwu.text.likeness import sound_likeness
from kanwu.text.names import SURNAME, is_role, name_at
from kanwu.text.script import is_foreign
from kanwu.text.words import NAME_TAGS, Word, covering, words

NAME_RULE, TERM_RULE = "consistency.name", "consistency.term"

_MESSAGE = "“{old}”疑为“{new}”：读音相同或相近，前后文有{count}处写作“{new}”"
_CONFIDENCE = 0.8
_LEAST = {"balanced": 3, "thorough": 2}
"""How often the usual form must be written, in different surroundings."""
_STRETCH, _MARGIN = 10_000, 3000
"""A stretch of text is read with a margin on each side."""
_NEAR = 8
_SENTENCE = 60
_SIGHTINGS = 6
_EVERYDAY = 8000
"""The dictionary count from which a character is a word that may stand anywhere."""
_WELL_KNOWN = 30
"""The dictionary count from which a name is no slip for another."""
_SELDOM = 20
"""The most times that a stray character may stand beside its neighbour in general text."""
_NICKNAME = re.compile("[小老阿]")
_STOP = re.compile("[。！？!?\n]")
_CONTRAST = re.compile(
    "同名|同音|谐音|重名|[原又本化曾别笔艺改更]名|[又也亦或旧][称叫作译]|[写译读记][作成为]|误[写作为称]"
    "|[写打]错|另一|另外一|双胞胎|孪生|不是同一|一字之差"
)


class _Slip(NamedTuple):
    start: int
    usual: str
    rule: str


class _Place(NamedTuple):
    """A span with a little of the text round it, in simplified characters."""

    text: str
    start: int
    end: int

    @classmethod
    def of(cls, text: str, start: int, size: int) -> _Place:
        offset = max(start - _NEAR, 0)
        near = plain(text[offset : start + size + _NEAR])
        return cls(near, start - offset, start - offset + size)

    def words(self, *, guess: bool = False) -> list[Word]:
        return covering(words(self.text, guess=guess), self.start, self.end)

    def is_whole(self) -> bool:
        """Whether no word of the dictionary reaches across either end."""
        found = self.words()
        return (found[0].start, found[-1].end) == (self.start, self.end)

    def goes_on(self) -> bool:
        """Whether the next character seems part of the same name."""
        (*_, word) = covering(words(self.text), self.start, self.end + 1)
        return word.start == self.end and _is_rare(self.text[word.start : word.end])

    def tag(self) -> str:
        """The span's part of speech, if it reads as one word."""
        first = self.words(guess=True)[0]
        return first.tag if first[:2] == (self.start, self.end) else ""


def find(text: str, level: Level) -> list[Edit]:
    found: list[Edit] = []
    for start in range(0, len(text), _STRETCH):
        offset = max(start - _MARGIN, 0)
        around = text[offset : start + _STRETCH + _MARGIN]
        slips = {
            slip
            for at, usual in lone_forms(around, _LEAST[level])
            if 0 <= offset + at - start < _STRETCH and (slip := _slip(around, at, usual))
        }
        for slip in sorted(slips, key=lambda each: (each.start, -len(each.usual), each.rule)):
            if _contexts(around, slip.usual) >= _LEAST[level] and not _is_meant(around, slip):
                at, usual, rule = slip
                count = around.count(usual)
                edit = finding(text, offset + at, usual, rule, _CONFIDENCE, _MESSAGE, count=count)
                found[-1:] = merge_edits(found[-1:], [edit])
    return found


def _slip(text: str, at: int, usual: str) -> _Slip | None:
    """The name or the term that the run at `at` is a slip in."""
    size = len(usual)
    if size == 2 and rjieba.has_word(text[at : at + size]):
        return None  # Most runs are of this kind.
    old, right = _Place.of(text, at, size), plain(usual)
    changed = [i for i, char in enumerate(right, old.start) if char != old.text[i]]
    if not changed:
        return None
    if _could_misname(old, right, changed) and _is_name(text, usual):
        return _Slip(at, usual, NAME_RULE)
    if len(changed) > 1 or not _is_stray(old.text, changed[0]):
        return None
    mended = old._replace(text=old.text[: old.start] + right + old.text[old.end :])
    found = mended.words()
    first, last = at - old.start + found[0].start, at - old.start + found[-1].end
    term = text[first:at] + usual + text[at + size : last]
    exact = sound_likeness(old.text[changed[0]], mended.text[changed[0]]) == 1
    unfinished = changed[0] == found[-1].end - 1 and old._replace(end=found[-1].end).goes_on()
    if (exact or len(term) > 3) and not unfinished and _is_term(text, term):
        return _Slip(first, term, TERM_RULE)
    return None


def _could_misname(old: _Place, name: str, changed: list[int]) -> bool:
    """Whether the span is neither ordinary words nor plainly someone else's name."""
    if not (SURNAME.match(name) or (len(name) == 2 and _NICKNAME.match(name))):
        return False
    if old.start in changed and (len(changed) > 1 or len(name) == 2):
        return False
    if any(sound_likeness(old.text[at], name[at - old.start]) < 1 for at in changed):
        return False
    found = old.words()
    if not old.is_whole() or _is_ordinary(old.text[old.start : found[0].end]):
        return False
    last = old.text[old.end - 1]
    if old.end - 1 in changed and found[-1].start == old.end - 1 and _is_grammar(last):
        return False
    return len(name) > 2 or (not old.goes_on() and (_is_rare(last) or old.tag().startswith("nr")))


def _is_name(text: str, usual: str) -> bool:
    """Whether any of its first sightings reads as a person's name."""
    name = plain(usual)
    first = words(name)[0]
    return (first.end == 1 or first.tag.startswith("nr")) and any(
        place.tag().startswith("nr")
        or all(name_at(place.text, at, at + 1) for at in (place.start, place.end - 1))
        for place in _sightings(text, usual)
    )


def _is_stray(text: str, at: int) -> bool:
    """Whether a character is in no word, and seldom stands beside either of its neighbours."""
    (word,) = covering(words(text), at, at + 1)
    if word.end - word.start > 1 or _is_grammar(text[at]):
        return False
    pairs = (text[start : start + 2] for start in (at - 1, at) if start >= 0)
    known = (embedded_ngrams().counts(pair)[1, -1] for pair in pairs if HAN_RUN.fullmatch(pair))
    return max(known, default=0) <= _SELDOM


def _is_term(text: str, term: str) -> bool:
    """Whether it names a thing, and is not a stock phrase or a piece of longer words."""
    name = plain(term)
    places = list(_sightings(text, term))
    if not places or not all(place.is_whole() for place in places):
        return False
    if len(term) == 2:
        return any(place.tag() in NAME_TAGS for place in places)
    parts = [(name[word.start : word.end], word.tag) for word in words(name)]
    return all(
        _is_rare(part) or tag.startswith(("n", "v", "j", "l", "b", "a")) for part, tag in parts
    ) and not any(map(_is_everyday, (parts[0][0], parts[-1][0])))


def _sightings(text: str, usual: str) -> Iterator[_Place]:
    for match in islice(re.finditer(re.escape(usual), text), _SIGHTINGS):
        yield _Place.of(text, match.start(), len(usual))


def _is_everyday(word: str) -> bool:
    return len(word) == 1 and not _is_rare(word)


def _is_grammar(char: str) -> bool:
    """Whether it is an everyday verb or function word, which may follow any name."""
    return _is_everyday(char) and words(char)[0].tag[0] in "cdprtuvyz"


def _is_rare(word: str) -> bool:
    """Whether it is one Chinese character, and seldom a word by itself."""
    return len(word) == 1 and bool(HAN_RUN.match(word)) and rjieba.suggest_freq(word) < _EVERYDAY


def _is_ordinary(word: str) -> bool:
    """Whether it is a dictionary word other than a little-known person's name."""
    return len(word) > 1 and (
        not words(word)[0].tag.startswith("nr") or rjieba.suggest_freq(word) > _WELL_KNOWN
    )


def _contexts(text: str, term: str) -> int:
    """In how many different surroundings `term` stands. A pasted sentence counts once."""
    spans = (match.span() for match in re.finditer(re.escape(term), text))
    return len({text[max(start - _NEAR, 0) : end + _NEAR] for start, end in spans})


def _is_meant(text: str, slip: _Slip) -> bool:
    """Whether the writer seems to know that the two forms differ."""
    start, end = slip.start, slip.start + len(slip.usual)
    written = text[start:end]
    before = _STOP.split(text[max(start - _SENTENCE, 0) : start])[-1]
    after = _STOP.split(text[end : end + _SENTENCE])[0]
    sentence = before + written + after
    return (
        text.count(written) > 1
        or (slip.rule == NAME_RULE and (slip.usual in sentence or _is_new_role(text, before)))
        or (before.endswith(tuple('“‘「『《"')) and after.startswith(tuple('”’」』》"')))
        or is_foreign(sentence)
        or _CONTRAST.search(plain(sentence)) is not None
    )


def _is_new_role(text: str, before: str) -> bool:
    """Whether `before` ends by bringing in someone new, as 他的弟弟 does."""
    near = plain(before[-_NEAR:].removesuffix("叫"))
    role = near[words(near)[-1].start :] if near else ""
    return is_role(role) and text.count(before.removesuffix("叫")[-len(role) :]) == 1
