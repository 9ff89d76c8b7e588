"""The user's own words: allowed ones, replacements and the glossary."""

from kanwu.checker.settings import Settings
from kanwu.text.edit import Edit


class Dictionary:
    def __init__(self, settings: Settings) -> None:
        from ahocorasick_rs import AhoCorasick

        self._allowed = AhoCorasick(list(settings.allow | settings.glossary))

    def edits(self, text: str) -> list[Edit]:
        return []

    def protected(self, text: str) -> list[tuple[int, int]]:
        return sorted(m[1:] for m in self._allowed.find_matches_as_indexes(text, overlapping=True))
