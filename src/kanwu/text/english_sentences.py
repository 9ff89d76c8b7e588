"""Finds the English sentences of a plain text, which may also hold other languages."""

import re
from collections.abc import Iterator
from itertools import chain

from kanwu.text.chars import HAN, HAN_CHAR, TWO_LETTERS
from kanwu.text.english_words import FUNCTION_WORDS, word_set
from kanwu.text.paragraphs import paragraphs
from kanwu.text.spans import UNTOUCHABLE, Span

_MARKER = re.compile(r"(?:(?:[-*+•·●○■□◆>|–—]|#{1,6}|\(?(?:\d{1,3}|[a-z])[.)])[ \t]+){1,4}")
_RULE = re.compile(r"[-=~^*_]{3}")
_FULL_LINE = 30
"""From this many characters, an unfinished line nearly as long as the next is taken as wrapped."""

_END = re.compile(
    rf"(?<![A-Za-z0-9]){UNTOUCHABLE.pattern}(?<![.?!])"
    rf"|(?P<chinese>(?:[。！？｡]+|(?<=[{HAN}])[.!?]+)[”’」』）)》】]*)"
    rf"|(?P<stop>(?<![.!?])(?:[.!?]+(?:[\"'”’)\]]+(?=\s+[^\sa-z])|(?=[\s{HAN}])))|\t)"
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mrs?|Ms|Dr|Prof|Sr|Jr|St|Mt|Gen|Rev|Sen|Rep|Gov|Lt|Col|Capt|[Vv]s?|[Ff]igs?|[Ee]qs?"
    r"|[Cc]f|[Ee]g|[Ii]e|al|approx|resp|incl|pp?|[Vv]ol|[A-HJ-Z])|\b[A-Za-z]\.[A-Za-z]|\.)$"
)
_SHORT_FORM = re.compile(
    r"\b(?:etc|Inc|Ltd|Co|Corp|No|[A-Z][a-z]{1,3}|[b-df-hj-np-tv-xz]{1,4}|min|max|sec|dept|\d+)$"
)
_GOES_ON = re.compile(r"\s+[a-z0-9(]")
_EAST_ASIAN = re.compile(f"[{HAN}。、\u3040-\u30ff\uac00-\ud7af]")
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_CODE = re.compile(r"[{}=]|\w\(|::|->|>>>|&&|\|\||\);|\w\[")

_SHARED = word_set(
    "a an in on no me do as i he us so is was am has will her or to we of for all at be by"
)
"""English function words that are common in other languages too."""
_FOREIGN = word_set(
    """de la le les des du un une et est en que qui dans pour pas sur avec il elle nous vous je ce
    cette au aux sont mais ou ne se el los las del una es y por para como pero muy su lo está mi di
    che non per della sono è gli ho con si os da dos não uma em um com você eu das der die und ist
    nicht ein eine ich sie mit zu den von auf für wir sich dem auch im het een van ik niet dat zijn
    te och att det är jag som på og er ikke til jeg nie się na że jest je ja ei ve bir bu yang dan
    ini itu tidak saya dengan untuk ang ng sa mga ut sed ipsum wo ni shi"""
)


def split_sentences(text: str) -> Iterator[Span]:
    """The spans of the sentences, headings and items in Latin letters, whatever their language.

    A blank line always ends one. A single line break does too, unless it is a hard wrap. What
    stands inside a Chinese sentence is left out.
    """
    for start, end in paragraphs(text, _wraps):
        if not TWO_LETTERS.search(text, start, end):
            continue
        if marker := _MARKER.match(text, start, end):
            start = marker.end()
        in_chinese = False
        for stop, chinese_stop in chain(_stops(text, start, end), [(end, False)]):
            sentence = text[start:stop]
            in_chinese = in_chinese or _EAST_ASIAN.search(sentence) is not None
            if not in_chinese and TWO_LETTERS.search(sentence):
                yield stop - len(sentence.lstrip()), start + len(sentence.rstrip())
            start, in_chinese = stop, in_chinese and not chinese_stop


def english_sentences(text: str) -> list[Span]:
    """Those of `split_sentences` that are English prose.

    One with no telling word goes with the last that had one, or else with the first.
    """
    spans = list(split_sentences(text))
    verdicts = [_is_english(text[start:end]) for start, end in spans]
    english = next((verdict for verdict in verdicts if verdict is not None), None)
    mixed = bool(spans) and HAN_CHAR.search(text) is not None
    found = []
    for (start, end), verdict in zip(spans, verdicts, strict=True):
        english = english if verdict is None else verdict
        whole = text[end - 1] in ".!?" and " " in text[start:end]
        # Among Chinese, a few Latin words are mostly a name or a command.
        if (
            english is not False
            and (verdict or whole or not mixed)
            and not _is_code(text[start:end])
        ):
            found.append((start, end))
    return found


def _is_english(sentence: str) -> bool | None:
    words = _WORD.findall(sentence.replace("’", "'"))
    # Capitals inside a sentence are names, which may be from anywhere.
    plain = [word.lower() for at, word in enumerate(words) if not (at and word.istitle())]
    own = sum(0.4 if word in _SHARED else 1 for word in plain if word in FUNCTION_WORDS)
    foreign = sum(1 if word in _FOREIGN else 0.5 * (not word.isascii()) for word in plain)
    if foreign > own:
        return False if foreign > 1 or (foreign == 1 and own < 0.5) else None
    return True if own - foreign > 0.7 else None


def _is_code(sentence: str) -> bool:
    signs = len(_CODE.findall(sentence))
    return signs > 0 and 7 * signs > len(sentence.split()) - 2


def _stops(text: str, start: int, end: int) -> Iterator[tuple[int, bool]]:
    """Where each sentence ends, and whether it ends as a Chinese one does."""
    for match in _END.finditer(text, start, end):
        if match[0] == "." or match[0].startswith(".."):
            tail = text[max(start, match.start() - 8) : match.end() - 1]
            if _ABBREVIATION.search(tail) or (
                _SHORT_FORM.search(tail) and _GOES_ON.match(text, match.end(), end)
            ):
                continue
        if match.lastgroup:
            yield match.end(), match.lastgroup == "chinese"


def _wraps(line: str, following: str) -> bool:
    """Whether `following` goes on with the paragraph of `line`."""
    if not following or line[0] == "#" or _MARKER.match(following) or _RULE.match(following):
        return False
    if HAN_CHAR.match(line[-1]) or HAN_CHAR.match(following) or line[-1] in "。！？：":
        return line[-1] == "，" or (_is_full(line, following) and following[-1] in "。！？，")
    last = line.rsplit(None, 1)[-1]
    if following[0].islower() or line[-1] in ".!?" or last in FUNCTION_WORDS:
        return True
    return _is_full(line, following) or (line[-1] in ",;" and len(line) >= _FULL_LINE)


def _is_full(line: str, following: str) -> bool:
    """Whether the next word would have made `line` longer than `following`."""
    longer = len(line) + 1 + len(following.split(None, 1)[0])
    return longer >= max(_FULL_LINE, len(following))
