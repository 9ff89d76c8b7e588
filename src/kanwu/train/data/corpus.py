"""Reads training data: clean text with a sentence a line, and files of pairs."""

import lzma
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from kanwu.errors import KanwuError
from kanwu.scoring.pairs import Pair, read_pairs
from kanwu.text.files import read_lines
from kanwu.text.sentences import passages
from kanwu.text.tokens import MAX_TOKENS, NUMBER_MARK, SPECIALS, SYMBOL_MARK, WORD_MARK, tokenise

LONGEST = MAX_TOKENS - 2
_LEAST_COUNT = 5


def read_all_pairs(files: Iterable[str | Path]) -> list[Pair]:
    return [pair for file in files for pair in read_pairs(Path(file)) if pair.targets]


def read_corpus(files: Iterable[str | Path]) -> list[str]:
    """Lines that fit a network, with an empty one wherever the text breaks off.

    Of a `.jsonl` file of pairs, the text is the right form of each sentence.
    """
    corpus = []
    for file in files:
        for line in _lines(Path(file)):
            corpus += [line.strip()] if len(line) <= LONGEST else split(line)
        corpus.append("")
    return corpus


def split(text: str) -> list[str]:
    """The Chinese sentences of `text`, in parts where they would not fit a network."""
    return [text[passage.own_start : passage.own_end].strip() for passage in passages(text)]


def _lines(path: Path) -> Iterator[str]:
    if path.suffix == ".jsonl":
        for pair in read_all_pairs([path]):
            yield from (pair.targets[0], "")
    elif path.suffix == ".xz":
        try:
            with lzma.open(path, "rt", encoding="utf-8-sig") as lines:
                yield from lines
        except (lzma.LZMAError, EOFError, UnicodeError) as error:
            raise KanwuError(f"{path}: {error}") from error
    else:
        yield from read_lines(path)


def without(corpus: list[str], pairs: Iterable[Pair]) -> list[str]:
    """`corpus` with a break in place of each sentence of `pairs`."""
    held_out = {text for pair in pairs for text in (pair.source, *pair.targets)}
    return ["" if line in held_out else line for line in corpus]


def commonest_tokens(texts: Iterable[str], size: int) -> list[str]:
    """A vocabulary of at most `size` tokens for `texts`, the commonest first."""
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(text)
    marks = WORD_MARK + NUMBER_MARK + SYMBOL_MARK
    own = (
        char
        for char, count in counts.most_common()
        if count >= _LEAST_COUNT and char not in marks and tokenise(char).reading == char
    )
    return [*SPECIALS, *own][:size]
