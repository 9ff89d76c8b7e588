"""他 or 她, where the person in the sentences before is of the other sex."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from kanwu.checker.consistency.context import finding, plain
from kanwu.text.edit import Edit, Level, merge_edits
from kanwu.text.names import SURNAME, is_role
from kanwu.text.spans import Span
from kanwu.text.words import Word, words

RULE = "consistency.pronoun"

_MESSAGE = "“{old}”疑为“{new}”：前文所说的人是“{person}”"
_ODD_MESSAGE = "“{old}”疑为“{new}”：前后文都用“{new}”"
_CONFIDENCE, _ODD_CONFIDENCE = 0.8, 0.35
_LEAST_RUN, _LAST_OF_RUN = 3, 120
_BEFORE, _AFTER = 300, 60
_NEAREST = 80
"""How far back the person may last have been spoken of."""

_NOUNS = {
    "他": "爸爸|父亲|老爸|爷爷|祖父|外公|姥爷|哥哥|弟弟|表哥|表弟|堂哥|堂弟|叔叔|伯伯|"
    "舅舅|姑父|姨父|岳父|丈夫|老公|儿子|孙子|侄子|女婿|男朋友|男友|男孩|男生|男士|男子|"
    "男人|小伙子|大爷|大叔|大哥|老头|先生|新郎",
    "她": "妈妈|母亲|老妈|奶奶|祖母|外婆|姥姥|姐姐|妹妹|表姐|表妹|堂姐|堂妹|阿姨|婶婶|"
    "舅妈|姑姑|姑妈|姨妈|岳母|婆婆|妻子|老婆|太太|夫人|女儿|孙女|侄女|儿媳|嫂子|女朋友|"
    "女友|女孩|女生|女士|女子|女人|姑娘|少女|大妈|大娘|大姐|小姐|新娘",
}
_OTHER = {"他": "她", "她": "他"}
_SINGULAR = "(?<![其吉利维維排])[他她](?![们們俩倆人乡鄉/或])"
_PRONOUN = re.compile(_SINGULAR)
_SUBJECT = re.compile(
    rf"[。！？!?；;，,\n]\s{{0,8}}(?:但是?|可是|所以|因为|因為|现在|現在|后来|後來|如今|每天|今天|最近)?({_SINGULAR})"
)
_SEXED = {pronoun: re.compile(nouns) for pronoun, nouns in _NOUNS.items()}
_QUOTE = re.compile('[“”「」"：:]')
_END = re.compile("[。！？!?\n]")
_IS = "(?:也|还|曾经?|现在|今年)?(?:是|叫|名叫|成为|担任)[^，。！？；,\n]{0,14}"
_DESCRIBES = re.compile(f"(?:^|[他她]){_IS}$")
_DESCRIPTION = re.compile(f"{_IS}(?:{'|'.join(_NOUNS.values())})[，。！；,]")
_OWN = re.compile(r"(?:^|[。！？!?，,\s])(?:我|我们|我家)的?小?$")


def find(text: str, level: Level) -> list[Edit]:
    return merge_edits(_against_a_person(text), _odd_ones(text) if level == "thorough" else ())


def _odd_ones(text: str) -> Iterator[Edit]:
    """A pronoun among several of the other, with nobody new brought in since the last of those."""
    places = [match.start() for match in _PRONOUN.finditer(text)]
    for last, at in pairwise(places):
        written, new = text[at], text[last]
        if written == new or at - last > _LAST_OF_RUN:
            continue
        near = places[bisect_left(places, at - _BEFORE) : bisect_left(places, at + _BEFORE)]
        between = plain(text[last:at])
        if (
            _LEAST_RUN <= sum(text[each] == new for each in near) == len(near) - 1
            and not _SEXED[written].search(plain(text[max(at - _BEFORE, 0) : at]))
            and not _QUOTE.search(between)
            and not any(_is_person(between, word) for word in words(between, guess=True))
        ):
            yield finding(text, at, new, RULE, _ODD_CONFIDENCE, _ODD_MESSAGE)


def _is_person(text: str, word: Word) -> bool:
    written = text[word.start : word.end]
    named = word.tag.startswith("nr") and (word.tag != "nr" or SURNAME.match(written) is not None)
    return is_role(written) or (named and len(written) > 1)


def _against_a_person(text: str) -> list[Edit]:
    found: list[Edit] = []
    for match in _SUBJECT.finditer(text):
        at, written = match.start(1), match[1]
        start = max(at - _BEFORE, 0)
        if any(each[0] == written for each in _PRONOUN.finditer(text, start, at)):
            continue
        rest = _END.split(text[at + 1 : at + _AFTER])[0]
        if _OTHER[written] not in rest and (person := _person(text[start:at], written)):
            new = _OTHER[written]
            found.append(finding(text, at, new, RULE, _CONFIDENCE, _MESSAGE, person=person))
    return found


def _person(before: str, pronoun: str) -> str | None:
    """The one person whom `before` speaks of, if `pronoun` cannot be theirs."""
    text = plain(before)
    if _SEXED[pronoun].search(text) or _QUOTE.search(text[-_NEAREST:]):
        return None
    pronouns = [match.start() for match in _PRONOUN.finditer(text)]
    nouns = [match.span() for match in _SEXED[_OTHER[pronoun]].finditer(text)]
    if max([*pronouns, *(start for start, _ in nouns)], default=-_BEFORE) < len(text) - _NEAREST:
        return None
    people = list(_people(text, nouns))
    if len({text[start:end] for start, end in people}) != 1:
        return None
    start, end = people[0]
    if pronouns and pronouns[0] < start:
        return None
    # A bare 妈妈 may be the mother of some 他 who is yet to be named.
    own = _OWN.search(text, 0, start) is not None
    titled = any(start <= left < end and (own or start < left) for left, _ in nouns)
    certain = titled or _DESCRIPTION.match(text, end)
    return before[start:end] if certain or len(pronouns) + bool(nouns) > 1 else None


def _people(text: str, nouns: list[Span]) -> Iterator[Span]:
    """Whatever may be a person, but for what someone is said to be. Neighbours are one."""
    sexed = {at for noun in nouns for at in range(*noun)}
    span: Span | None = None
    for word in words(text, guess=True):
        written = text[word.start : word.end]
        named = word.tag.startswith("nr") or (word.tag in ("x", "eng") and written.isalpha())
        if not (named or is_role(written) or sexed.intersection(range(word.start, word.end))):
            continue
        if span and span[1] == word.start:
            span = span[0], word.end
        elif not (span and _DESCRIBES.search(text[span[1] : word.start])):
            if span:
                yield span
            span = word.start, word.end
    if span:
        yield span
