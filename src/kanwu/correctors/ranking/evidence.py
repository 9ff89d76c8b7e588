"""What the embedded networks and n-grams say of a sentence and of edits to it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from kanwu.correctors.grammar.corrector import EditorNetwork
from kanwu.correctors.grammar.spec import Seq2EditSpec
from kanwu.correctors.manifest import EMBEDDED, read_manifest, read_vocabulary
from kanwu.correctors.network import Floats, Network, sharing_trunks
from kanwu.correctors.ngrams import BOUNDARY, ORDER, embedded_ngrams, log_probabilities
from kanwu.correctors.ranking.beliefs import Belief, Reader
from kanwu.correctors.ranking.estimate import Patch, patched
from kanwu.correctors.ranking.marks import is_punctuation
from kanwu.text.likeness import shape_likeness, sound_likeness
from kanwu.text.tokens import NUMBER_MARK, WORD_MARK
from kanwu.text.words import words

_REACH = 8
"""How many tokens are read on each side of an edit as made."""
_LONGEST_READ = 40
_NEGATIONS = "不没未无非别"


class Evidence(NamedTuple):
    sentence: dict[str, float]
    doubts: Floats
    """For [CLS] and each token, the probability of an error at it or just after it."""
    edits: dict[Patch, dict[str, float]]


class Witnesses:
    """The large networks read the source once. Only the small one reads each edit as made."""

    def __init__(self) -> None:
        manifest, vocabulary = read_manifest(EMBEDDED), read_vocabulary(EMBEDDED)
        speller = manifest.speller
        assert speller is not None
        assert speller.screen is not None
        self._small = Reader(Network(EMBEDDED, speller.screen), vocabulary)
        self._readers = {"large": Reader(Network(EMBEDDED, speller.tagger), vocabulary)}
        for stage in manifest.stages:
            if isinstance(spec := stage.corrector, Seq2EditSpec):
                editor = EditorNetwork(EMBEDDED, spec)
                self._readers["grammar"] = Reader(editor, vocabulary, spec.phrases)

    def hear(self, reading: str, patches: Sequence[Patch]) -> Evidence:
        made = [_as_made(reading, patch) for patch in patches]
        whole, *fluencies = self._fluencies([reading, *(patched(reading, (p,)) for p in patches)])
        sentence = {"length": len(reading), "familiarity": whole / (len(reading) + 1)}
        edits = {}
        for patch, fluency, (text, undo) in zip(patches, fluencies, made, strict=True):
            growth = len(patch.replacement) - (patch.end - patch.start)
            edits[patch] = _facts(reading, patch) | {
                "fluency": fluency - whole,
                "fluency.net": fluency - whole - growth * sentence["familiarity"],
                "pieces": len(words(text)) - len(words(patched(text, (undo,)))),
            }

        def note(name: str, beliefs: Sequence[Belief]) -> None:
            for row, belief in zip(edits.values(), beliefs, strict=True):
                row |= zip((f"{name}.{field}" for field in Belief._fields), belief, strict=True)

        doubts = []
        with sharing_trunks():
            for name, reader in self._readers.items():
                read = reader.read([reading])
                note(name, reader.beliefs([(reading, patch) for patch in patches], read))
                doubts.append(own := read[reading].gate[:-1].sum(1).clip(1e-6, 1))
                summary = own.sum(), own.max(), np.log(own).mean()
                sentence |= zip(
                    (f"{name}.{k}" for k in ("sum", "most", "mean")), summary, strict=True
                )
        read = self._small.read([*{text for text, _ in made} | {reading}])
        beliefs = self._small.beliefs([*((reading, patch) for patch in patches), *made], read)
        note("small", beliefs[: len(patches)])
        note("undo", beliefs[len(patches) :])
        return Evidence(sentence, np.mean(doubts, 0), edits)

    def _fluencies(self, texts: Sequence[str]) -> list[float]:
        """Each text's log probability by the n-grams."""
        lead = ORDER - 1
        padded = [f"{BOUNDARY * lead}{text}{BOUNDARY}" for text in texts]
        each = log_probabilities(embedded_ngrams().counts("".join(padded)))
        bounds = pairwise(accumulate(map(len, padded), initial=0))
        return [float(each[start + lead : end].sum()) for start, end in bounds]


def _as_made(reading: str, patch: Patch) -> tuple[str, Patch]:
    """The corrected words with some context, and the patch that would undo them."""
    start, end, new = patch
    before, new = reading[max(start - _REACH, 0) : start], new[:_LONGEST_READ]
    undo = Patch(len(before), len(before) + len(new), reading[start:end])
    return before + new + reading[end : end + _REACH], undo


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
