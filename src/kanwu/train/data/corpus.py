"""Reads training data: clean text with a sentence a line, and files of pairs."""

import lzma
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from kanwu.errors import KanwuError
from kanwu.scoring.pairs import Pair, read_pairs
from kanwu.text.files import read_lines
from kanwu.text.sentences import passages
from kanwu.text.tokens import LONGEST, NUMBER_MARK, SYMBOL_MARK, WORD_MARK, tokenise
from kanwu.train.data.documents import unwrapped
from kanwu.train.data.marked import read_marked
from kanwu.train.noise.confusions import Mined
from kanwu.train.noise.errors import real_errors
from kanwu.train.noise.noiser import SHARES, Noiser, replacing
from kanwu.train.noise.survey import coverage, estimate_shares, find_slips
from kanwu.train.progress import say

_LEAST_COUNT = 5


def read_all_pairs(files: Iterable[str | Path]) -> list[Pair]:
    sets = (
        (read_marked if path.suffix == ".marked" else read_pairs)(path) for path in map(Path, files)
    )
    return [pair for pairs in sets for pair in pairs if pair.targets]


def read_noiser(
    mine_from: Sequence[str | Path],
    shares_from: Sequence[str | Path],
    *,
    replacements_only: bool,
    slips: Iterable[tuple[str, str]] = (),
) -> Noiser:
    """A noiser that learns from files of real pairs. What it finds in `shares_from` is printed."""
    mined, shares = Mined([*slips, *find_slips(real_errors(read_all_pairs(mine_from)))]), SHARES
    if shares_from:
        real = real_errors(read_all_pairs(shares_from))
        shares = estimate_shares(real, mined)
        say(f"shares of the kinds: {_percentages(shares)}")
        say(f"wrong characters that the sets cover: {_percentages(coverage(real, mined))}")
    return Noiser(replacing(shares) if replacements_only else shares, mined)


def _percentages(shares: Mapping[Any, float]) -> str:
    ranked = sorted(shares.items(), key=lambda item: -item[1])
    return ", ".join(f"{name} {share:.1%}" for name, share in ranked)


def read_corpus(files: Iterable[str | Path]) -> list[str]:
    """Lines that fit a network, with an empty one wherever the text breaks off.

    Of a file of pairs, the text is the right form of each sentence.
    """
    corpus = []
    for file in files:
        for line in text_lines(Path(file)):
            corpus += [line.strip()] if len(line) <= LONGEST else split(line)
        corpus.append("")
    return corpus


def split(text: str) -> list[str]:
    """The Chinese sentences of `text`, in parts where they would not fit a network."""
    return [unwrapped(text[passage.own_start : passage.own_end]) for passage in passages(text)]


def text_lines(path: Path) -> Iterator[str]:
    if path.suffix in (".jsonl", ".marked"):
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


def commonest_tokens(texts: Iterable[str]) -> list[str]:
    """The characters that are tokens of their own and recur in `texts`, the commonest first."""
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(text)
    marks = WORD_MARK + NUMBER_MARK + SYMBOL_MARK
    return [
        char
        for char, count in counts.most_common()
        if count >= _LEAST_COUNT and char not in marks and tokenise(char).reading == char
    ]
