"""Errors that only the rest of a Chinese document can show."""

from kanwu.checker.consistency import pronouns, variants
from kanwu.text.edit import Edit, Level, merge_edits

RULES = (variants.NAME_RULE, variants.TERM_RULE, pronouns.RULE)


def find(text: str, level: Level) -> list[Edit]:
    """Sorted and not overlapping. Only the writer knows who is meant, so none is made unseen."""
    if level == "cautious":
        return []
    return merge_edits(variants.find(text, level), pronouns.find(text, level))
