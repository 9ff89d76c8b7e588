"""A vote over systems' corrected sentences, in Chinese or in words parted by spaces."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

from kanwu.scoring.edits import require_alignable
from kanwu.scoring.merge import extract_changes
from kanwu.text.ballot import Motion, Proposal, Rule, Tokens, canonical, elect, tally
from kanwu.text.chars import HAN_CHAR

_SPACED_TOKEN = re.compile(r"(\s*)(\S+)")
_CHINESE_TOKEN = re.compile(r"(\s*)([A-Za-z0-9]+|\S)")
_PRIVATE_USE = 0xF0000


class Ballot:
    """One sentence, and the edits that the systems make to it."""

    def __init__(self, source: str, outputs: Iterable[str]) -> None:
        self._source = source
        self._chinese = HAN_CHAR.search(source) is not None
        self._spaces, self._tokens = self._split(source)
        outputs = list(outputs)
        edits = {output: self.edits(output) for output in set(outputs)}
        self.motions: list[Motion] = tally(self._tokens, [edits[output] for output in outputs])

    def edits(self, version: str) -> list[Proposal]:
        """From the source to `version`, by the alignment that scoring uses."""
        _, tokens = self._split(version)
        if tokens == self._tokens:
            return []
        # The alignment reads characters, so each word gets one to stand for it.
        stand_ins: defaultdict[str, str] = defaultdict(map(chr, count(_PRIVATE_USE)).__next__)
        require_alignable(self._source, [version])
        old, new = (
            "".join(token if len(token) == 1 else stand_ins[token] for token in each)
            for each in (self._tokens, tokens)
        )
        words = {char: word for word, char in stand_ins.items()}
        proposals = (
            Proposal(start, end, tuple(words.get(char, char) for char in text))
            for start, end, text in extract_changes(old, new)
        )
        return canonical(self._tokens, proposals)

    def result(self, rule: Rule) -> str:
        """The source with the elected edits, and with its own spacing elsewhere."""
        elected = elect(self.motions, rule)
        if not elected:
            return self._source
        pieces = list(zip(self._spaces, self._tokens, strict=True))
        for (start, end, tokens), _, _ in reversed(elected):
            spaces = [*self._spaces[start:end][:1], *[""] * len(tokens)]
            pieces[start:end] = zip(spaces, tokens, strict=False)
        text = ""
        for space, token in pieces:
            joint = text[-1:] + token[0]
            apart = not self._chinese or (joint.isascii() and joint.isalnum())
            text += ((space or " " * apart) if text else "".join(self._spaces[:1])) + token
        return text

    def _split(self, text: str) -> tuple[Sequence[str], Tokens]:
        """The whitespace before each token, and the tokens."""
        found = (_CHINESE_TOKEN if self._chinese else _SPACED_TOKEN).findall(text.rstrip())
        return [space for space, _ in found], tuple(token for _, token in found)
