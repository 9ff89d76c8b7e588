"""What the judge knows about a candidate edit, as named columns of numbers."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kanwu.correctors.ngrams import BOUNDARY, ORDER, Ngrams, log_probabilities
from kanwu.correctors.suspects import LONGEST_RUN, Belief, Candidate
from kanwu.text.likeness import readings, shape_likeness, sound_likeness
from kanwu.text.words import NAME_TAGS, covering, words

Columns = dict[str, NDArray[np.float64]]

_REACH = ORDER - 1
_SNIPPET = LONGEST_RUN + 2 * _REACH
_WORD_REACH = 6
_QUOTED = re.compile(r'[“《‘"][^“《‘"”》’]{1,18}[”》’"]')
_NOT_QUOTED = 20


def as_columns(rows: Sequence[dict[str, float]]) -> Columns:
    return dict(zip(rows[0], np.array([[*row.values()] for row in rows], float).T, strict=True))


def evidence(candidates: Sequence[Candidate], ngrams: Ngrams) -> Columns:
    """The columns for candidates that are all at the same step of being judged."""
    columns = as_columns([_facts(candidate) for candidate in candidates])
    old = _fluency([(c.reading, c.start, c.end) for c in candidates], ngrams)
    new = _fluency([(c.fixed, c.start, c.start + len(c.replacement)) for c in candidates], ngrams)
    columns["familiarity"] = _familiarity([c.reading for c in candidates], ngrams)
    for name in old:
        columns |= {f"old.{name}": old[name], f"new.{name}": new[name]}
    for name in ("fluency", "most2", "most3", "most4", "word", "pieces"):
        columns[f"gain.{name}"] = columns[f"new.{name}"] - columns[f"old.{name}"]
    return columns


def _facts(candidate: Candidate) -> dict[str, float]:
    text, start, end = candidate.reading, candidate.start, candidate.end
    old, new, fixed = candidate.original, candidate.replacement, candidate.fixed
    pairs = list(zip(old, new, strict=True)) if len(old) == len(new) else []
    quotes = (match for match in _QUOTED.finditer(text) if match.start() < start < match.end())
    facts: dict[str, float] = {
        "probability": candidate.probability,
        "removed": len(old),
        "added": len(new),
        "swap": sorted(old) == sorted(new),
        "repeat": not new and (text.endswith(old, 0, start) or text.startswith(old, end)),
        "sound": min((sound_likeness(a, b) for a, b in pairs), default=-1),
        "shape": min((shape_likeness(a, b) for a, b in pairs), default=-1),
        "homophone": min((readings(a)[:1] == readings(b)[:1] for a, b in pairs), default=0),
        "particle": bool(pairs) and {old, new} <= {"的", "地", "得"},
        "pronoun": bool(pairs) and {old, new} <= {"他", "她", "它", "你", "您"},
        "quotation": next((len(match[0]) for match in quotes), _NOT_QUOTED),
        "edge": min(start, len(text) - end, 3),
        "length": min(len(text), 30),
        "unrest": candidate.unrest,
        "enclosed": candidate.enclosed,
    }
    for i, belief in enumerate(candidate.beliefs):
        facts |= zip((f"network{i}.{field}" for field in Belief._fields), belief, strict=True)
    if candidate.reread:
        facts["reread.nearby"], facts["reread.undo"] = candidate.reread
    facts["old.word"], facts["old.pieces"], facts["old.name"] = _wording(text, start, end)
    facts["new.word"], facts["new.pieces"], facts["new.name"] = _wording(
        fixed, start, start + len(new)
    )
    facts["old.echoes"] = _echoes(text, start, end)
    facts["new.echoes"] = _echoes(fixed, start, start + len(new))
    return facts


def _wording(text: str, start: int, end: int) -> tuple[int, int, bool]:
    """The longest word at the span, how many words are round it, and whether it is in a name."""
    left = max(start - _WORD_REACH, 0)
    around = words(text[left : end + _WORD_REACH])
    sizes = {word: word.end - word.start for word in covering(around, start - left, end - left)}
    named = any(word.tag in NAME_TAGS and size > 1 for word, size in sizes.items())
    return max(sizes.values(), default=0), len(around), named


def _echoes(text: str, start: int, end: int) -> int:
    """How often the span, with a neighbour, stands elsewhere in the sentence."""
    left = max(start - 1, 0)
    runs = [text[left : end + 1]] if start == end else [text[left:end], text[start : end + 1]]
    return max((text.count(run) - 1 for run in runs if len(run) > 1 and run.isalpha()), default=0)


def _fluency(spans: Sequence[tuple[str, int, int]], ngrams: Ngrams) -> Columns:
    """Counts of the runs that touch each span, and their interpolated log probability."""
    edge = BOUNDARY * _REACH
    snippets = [f"{edge}{text}{BOUNDARY}"[start : end + 2 * _REACH] for text, start, end in spans]
    counts = ngrams.counts("".join(snippet.ljust(_SNIPPET) for snippet in snippets))
    by_span = np.log1p(counts).reshape(ORDER, len(spans), _SNIPPET)[..., _REACH:]
    surprise = log_probabilities(counts).reshape(len(spans), _SNIPPET)[:, _REACH:]
    position = np.arange(_SNIPPET - _REACH)
    sizes = np.array([end - start for _, start, end in spans])[:, None]
    real = position < np.array([len(snippet) - _REACH for snippet in snippets])[:, None]
    columns = {
        "fluency": np.where(real, surprise, 0).sum(1),
        "worst": np.where(real & (position < sizes + 2), surprise, 0).min(1),
    }
    for n in range(ORDER):
        touching = real & (position < sizes + n)
        if n > 0:
            columns[f"most{n + 1}"] = np.where(touching, by_span[n], 0).max(1)
        if n < ORDER - 1:
            columns[f"least{n + 1}"] = np.where(touching, by_span[n], 20).min(1)
    return columns


def _familiarity(sentences: Sequence[str], ngrams: Ngrams) -> NDArray[np.float64]:
    """The share of each sentence's runs of three characters that clean text has."""
    distinct = list(dict.fromkeys(sentences))
    sizes = np.array([len(sentence) + 1 for sentence in distinct])
    seen = ngrams.counts(BOUNDARY.join([*distinct, ""]))[2] > 0
    starts = np.cumsum(sizes) - sizes
    seen[starts] = seen[starts + 1] = False  # these runs reach into the sentence before
    shares = dict(zip(distinct, np.add.reduceat(seen, starts, dtype=float) / sizes, strict=True))
    return np.array([shares[sentence] for sentence in sentences])
