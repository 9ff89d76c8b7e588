"""The English corrector: the speller, and then the edit tagger in rounds."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from kanwu.correctors.corrector import Change, InContext
from kanwu.correctors.english.decoding import Decoder, choose, may_go_on
from kanwu.correctors.english.draft import Draft
from kanwu.correctors.english.neighbours import article_changes, repeats
from kanwu.correctors.english.network import EnglishNetwork
from kanwu.correctors.english.pieces import Pieces
from kanwu.correctors.english.spec import EnglishTaggerSpec
from kanwu.correctors.english.speller import Speller
from kanwu.correctors.english.tables import read_tables
from kanwu.correctors.english.writing import Written
from kanwu.text.edit import Level, Writer
from kanwu.text.english_words import find_words, split_words
from kanwu.text.tokens import MAX_TOKENS

_ROUNDS = 3
_PART_PIECES = 88
"""A longer sentence is read in parts."""
_OVERLAP = 4
"""How many words a part reads beyond those that it may change."""
_ROW_PIECES = 64
"""The sentence before is read where both fit in so many."""
_CONTEXTUAL = ("grammar.tense", "grammar.pronoun")
_DOUBT = 0.5
"""The sentence before is read only where an edit of those kinds has this share of the threshold."""
_UNSETTLED = 0.7
"""And another round only where an edit that was not made has this share."""
_LIKELY_TYPO = 0.5
"""From this confidence, the tagger reads a word as the speller would have it."""


class _Part(NamedTuple):
    sentence: int
    offset: int
    own: range
    """Where in the sentence its changes may start."""
    before: Sequence[str]
    draft: Draft


class EnglishTaggerCorrector:
    def __init__(self, folder: Path, spec: EnglishTaggerSpec) -> None:
        tables = read_tables(folder)
        self.context = spec.context, 0
        self._spec = spec
        self._lexicon = tables.lexicon
        self._pieces = Pieces(tables.pieces, tables.lexicon)
        self._network = EnglishNetwork(folder)
        self._decoder = Decoder(tables)
        self._speller = Speller(folder, tables.lexicon)

    def propose(
        self, sentences: Sequence[InContext], level: Level, writer: Writer
    ) -> list[list[Change]]:
        parts = [part for each in enumerate(sentences) for part in self._parts(*each)]
        unsettled = [part for part in parts if self._spell(part.draft, writer)]
        for _ in range(_ROUNDS):
            unsettled = list(self._tag(unsettled, level, writer))
        found: list[list[Change]] = [[] for _ in sentences]
        for number, offset, own, _, draft in parts:
            for change in draft.changes:
                start, end = change.start + offset, change.end + offset
                if start in own and not (found[number] and start < found[number][-1].end):
                    found[number].append(change._replace(start=start, end=end))
        return found

    def _spell(self, draft: Draft, writer: Writer) -> bool:
        """Mend what needs no network. False if too few words are English to go on."""
        sentence = Written(draft.text, self._lexicon)
        changes = list(self._speller.changes(sentence, writer))
        likely = [change for change in changes if change.confidence >= _LIKELY_TYPO]
        words = sum(map(str.isalpha, sentence.words))
        unknown = len(self._speller.unknown(sentence))
        if unknown > 1 and 3 * (2 * unknown - len(likely)) > 2 * words:
            return False
        draft.make(likely)
        for rule in (repeats, partial(article_changes, lexicon=self._lexicon)):
            if sentence.text != draft.text:
                sentence = Written(draft.text, self._lexicon)
            draft.make(rule(sentence))
        return True

    def _tag(self, parts: list[_Part], level: Level, writer: Writer) -> Iterator[_Part]:
        """One round. Yields the parts that it changes and that may need another."""
        threshold = getattr(self._spec.thresholds, level)
        sentences = [Written(part.draft.text, self._lexicon) for part in parts]
        found = self._read([([], sentence) for sentence in sentences], writer)
        in_context = {
            number: (before, sentence)
            for number, (part, sentence) in enumerate(zip(parts, sentences, strict=True))
            if _wants_context(found[number], threshold)
            and (before := self._context(part, sentence))
        }
        again = self._read([*in_context.values()], writer)
        for number, changes in zip(in_context, again, strict=True):
            found[number] = changes
        for part, changes in zip(parts, found, strict=True):
            if chosen := choose(changes, threshold):
                part.draft.make(chosen)
                if may_go_on(changes, chosen, _UNSETTLED * threshold):
                    yield part

    def _read(
        self, sentences: list[tuple[list[list[str]], Written]], writer: Writer
    ) -> list[list[tuple[int, Change]]]:
        """The likely changes to each sentence, read after the ones that it comes with."""
        rows = {}
        for number, (before, sentence) in enumerate(sentences):
            row = self._pieces.row([*before, sentence.words])
            if sentence.words and len(row.ids) <= MAX_TOKENS:
                rows[number] = row
        tagged = dict(zip(rows, self._network.tag([*rows.values()], writer), strict=True))
        calibration = getattr(self._spec, writer)
        return [
            self._decoder.changes(sentence, *tagged[number], calibration)
            if number in tagged
            else []
            for number, (_, sentence) in enumerate(sentences)
        ]

    def _context(self, part: _Part, sentence: Written) -> list[list[str]]:
        before = [split_words(other[: 8 * _ROW_PIECES]) for other in part.before]
        size = sum(map(self._pieces.size, chain(*before, sentence.words)))
        return before if size <= _ROW_PIECES else []

    def _parts(self, number: int, sentence: InContext) -> Iterator[_Part]:
        text = sentence.text
        words = list(find_words(text))
        sizes = [self._pieces.size(word.text) for word in words]
        first = own = 0
        while first < len(words):
            last, room = first, _PART_PIECES
            while last < len(words) and (room := room - sizes[last]) >= 0:
                last += 1
            start, whole = words[first].start, last == len(words)
            until = len(text) + 1 if whole else words[last - _OVERLAP].start
            draft = Draft(text[start : words[last - 1].end])
            yield _Part(number, start, range(own, until), sentence.before, draft)
            first, own = last if whole else last - 2 * _OVERLAP, until


def _wants_context(changes: list[tuple[int, Change]], threshold: float) -> bool:
    return any(c.rule in _CONTEXTUAL and c.confidence >= _DOUBT * threshold for _, c in changes)
