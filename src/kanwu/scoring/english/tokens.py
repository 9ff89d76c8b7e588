"""From English as it is written to the tokens that it is scored on, and back."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from rapidfuzz.distance import Indel

from kanwu.errors import require_extra
from kanwu.scoring.blocks import UNMENDED, Block, Mark
from kanwu.scoring.essays import Correction, Essay

_PLAIN = str.maketrans(
    "’‘´′`“”„˝¨『』–—―¬、，：；？！\u200b\u0650", '\'\'\'\'\'"""""""----,,:;?!  '
)
"""Whether a curly mark is corrected to a straight one is chance, so BEA's M2 has only these."""
_LOOSE_MARK, _SET_MARK = re.compile(r"\w [.,?](?!\S)"), re.compile(r"\w[.,?](?!\S)")
_CLOSING = re.compile(r"[,.;:!?)\]}%]+|n't|'(?:s|m|d|re|ve|ll)?|-|''", re.IGNORECASE)
_OPENING = {"(", "[", "{", "$", "£", "€", "-", "``"}


def require_errant() -> None:
    require_extra("errant", "scoring English", ("errant", "spacy"))


def tokenise(text: str) -> list[str]:
    return [token.text for token in _tokeniser()(text.translate(_PLAIN)) if not token.is_space]


@cache
def _tokeniser() -> Any:
    require_errant()
    import spacy

    return spacy.blank("en").tokenizer


def is_tokenised(texts: Iterable[str]) -> bool:
    """Whether stops and commas stand apart from their words as often as not."""
    text = "\n".join(texts)
    return len(_LOOSE_MARK.findall(text)) >= len(_SET_MARK.findall(text))


def detokenise(tokens: Sequence[str]) -> str:
    """The tokens spaced as people write. Nothing but the spaces changes."""
    parts: list[str] = []
    glued, quoted = True, False
    for token in tokens:
        quoted ^= token == '"'
        closes = _CLOSING.fullmatch(token) or (token == '"' and not quoted)
        parts.append(token if glued or closes else " " + token)
        glued = token in _OPENING or (token == '"' and quoted)
    return "".join(parts)


def tokenise_like(text: str, source: Sequence[str]) -> list[str]:
    """`text` in tokens, cut and spelt as `source` is wherever the two agree.

    Tokenisers differ on such as well-known and U.S., and that must not count as an edit.
    Between two letters, though, the text's own spacing counts.
    """
    own, pieces = tokenise(text), text.translate(_PLAIN).split()
    if own == source:
        return own
    written = "".join(source)
    old, new = written.translate(_PLAIN), "".join(own)
    theirs, spaces, cuts = _ends(source), _ends(pieces), _ends(own)
    chars = list(new)
    for start, first, size in Indel.opcodes(old, new).as_matching_blocks():
        chars[first : first + size] = written[start : start + size]
        for offset in range(1, size):
            at = first + offset
            if new[at - 1 : at + 1].isalnum():
                continue
            if start + offset in theirs:
                cuts.add(at)
            elif at not in spaces:
                cuts.discard(at)
    return ["".join(chars[a:b]) for a, b in pairwise(sorted(cuts))]


def _ends(tokens: Iterable[str]) -> set[int]:
    return set(accumulate(map(len, tokens), initial=0))


def essay_block(sentence: Essay) -> Block:
    """The annotators' own edits, widened to whole tokens and then trimmed to what they change."""
    tokens = tokenise(sentence.source)
    text = sentence.text.translate(_PLAIN)
    places = [at for at, char in enumerate(text) if not char.isspace()]
    bounds = list(pairwise(accumulate(map(len, tokens), initial=0)))
    starts, ends = [places[a] for a, _ in bounds], [places[b - 1] + 1 for _, b in bounds]
    edits: dict[str, list[Mark]] = {}
    for name, corrections in sentence.corrections.items():
        groups: list[tuple[int, int, list[Correction]]] = []
        for each in corrections:
            first, last = bisect_right(ends, each.start), bisect_left(starts, each.end)
            if groups and first < groups[-1][1]:  # Two corrections of one token are one edit.
                first, _, earlier = groups.pop()
                groups.append((first, last, [*earlier, each]))
            else:
                groups.append((first, last, [each]))
        marks = (
            _trimmed(
                tokens, first, last, _rewritten(text, made, starts[first:last], ends[first:last])
            )
            for first, last, made in groups
        )
        edits[name] = [mark for mark in marks if mark.text or mark.start < mark.end]
    return Block(tokens, edits or {"0": []}, doc=sentence.doc)


def _rewritten(
    text: str, corrections: Sequence[Correction], starts: Sequence[int], ends: Sequence[int]
) -> list[str] | None:
    """What the corrections make of the tokens that they touch, or None if they only mark them."""
    if all(each.text is None for each in corrections):
        return None
    made, done = "", min([corrections[0].start, *starts])
    for start, end, new in corrections:
        made += text[done:start] + (text[start:end] if new is None else new)
        done = end
    return tokenise(made + text[done : max([done, *ends])])


def _trimmed(tokens: Sequence[str], start: int, end: int, new: list[str] | None) -> Mark:
    if new is None:
        return Mark(start, end, " ".join(tokens[start:end]), UNMENDED)
    while new and start < end and new[0] == tokens[start]:
        start, new = start + 1, new[1:]
    while new and start < end and new[-1] == tokens[end - 1]:
        end, new = end - 1, new[:-1]
    return Mark(start, end, " ".join(new))
