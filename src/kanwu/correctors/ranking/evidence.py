"""What the embedded grammar network and n-grams say of a sentence and of edits to it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from kanwu.correctors.grammar.corrector import EditorNetwork
from kanwu.correctors.grammar.spec import Seq2EditSpec
from kanwu.correctors.manifest import EMBEDDED, read_manifest, read_vocabulary
from kanwu.correctors.network import Floats
from kanwu.correctors.ngrams import BOUNDARY, ORDER, embedded_ngrams, log_probabilities
from kanwu.correctors.ranking.beliefs import Reader
from kanwu.correctors.ranking.estimate import Patch, patched
from kanwu.correctors.ranking.marks import is_punctuation
from kanwu.text.likeness import shape_likeness, sound_likeness
from kanwu.text.tokens import NUMBER_MARK, WORD_MARK
from kanwu.text.words import words

_REACH = 8
_NEGATIONS = "不没未无非别"


class Evidence(NamedTuple):
    sentence: dict[str, float]
    doubts: Floats
    """For [CLS] and each token, the probability of an error at it or just after it."""
    edits: dict[Patch, dict[str, float]]


class Witnesses:
    """The grammar network reads the source once, however many edits there are."""

    def __init__(self) -> None:
        specs = (stage.corrector for stage in read_manifest(EMBEDDED).stages)
        (spec,) = (spec for spec in specs if isinstance(spec, Seq2EditSpec))
        network = EditorNetwork(EMBEDDED, spec)
        self._reader = Reader(network, read_vocabulary(EMBEDDED), spec.phrases)

    def hear(self, reading: str, patches: Sequence[Patch]) -> Evidence:
        doubts, beliefs = self._reader.read(reading, patches)
        whole, *fluencies = self._fluencies([reading, *(patched(reading, (p,)) for p in patches)])
        sentence = {
            "length": len(reading),
            "familiarity": whole / (len(reading) + 1),
            "grammar.sum": float(doubts.sum()),
            "grammar.most": float(doubts.max()),
            "grammar.mean": float(np.log(doubts).mean()),
        }
        edits = {}
        for patch, fluency, belief in zip(patches, fluencies, beliefs, strict=True):
            facts = edits[patch] = _facts(reading, patch)
            facts["fluency"] = fluency - whole
            facts["fluency.net"] = fluency - whole - facts["growth"] * sentence["familiarity"]
            facts["pieces"] = _more_words(reading, patch)
            facts |= {f"grammar.{name}": value for name, value in belief._asdict().items()}
        return Evidence(sentence, doubts, edits)

    def _fluencies(self, texts: Sequence[str]) -> list[float]:
        """Each text's log probability by the n-grams."""
        lead = ORDER - 1
        padded = [f"{BOUNDARY * lead}{text}{BOUNDARY}" for text in texts]
        each = log_probabilities(embedded_ngrams().counts("".join(padded)))
        bounds = pairwise(accumulate(map(len, padded), initial=0))
        return [float(each[start + lead : end].sum()) for start, end in bounds]


def _more_words(reading: str, patch: Patch) -> int:
    """How many more words the text round about is cut into. Mending a word makes fewer."""
    start, end, new = patch
    before, after = reading[max(start - _REACH, 0) : start], reading[end : end + _REACH]
    return len(words(before + new + after)) - len(words(before + reading[start:end] + after))


def _facts(reading: str, patch: Patch) -> dict[str, float]:
    old, new = reading[patch.start : patch.end], patch.replacement
    pairs = list(zip(old, new, strict=True)) if len(old) == len(new) else []
    return {
        "removed": len(old),
        "added": len(new),
        "growth": len(new) - len(old),
        "lost": len(set(old) - set(new)),
        "order": old != new and sorted(old) == sorted(new),
        "punctuation": is_punctuation(old + new),
        "verbatim": WORD_MARK in old + new or NUMBER_MARK in old + new,
        "negation": sum(map(old.count, _NEGATIONS)) != sum(map(new.count, _NEGATIONS)),
        "sound": min((sound_likeness(a, b) for a, b in pairs), default=-1),
        "shape": min((shape_likeness(a, b) for a, b in pairs), default=-1),
        "edge": min(len(reading) - patch.end, 3),
    }
