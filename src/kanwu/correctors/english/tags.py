"""What the tagger can do to a word. A tag works on lower case; the word's own case is kept."""

from kanwu.correctors.english.lexicon import FORMS, Lexicon

KEEP, OTHER = "keep", "other"
"""The first two tags of either head. OTHER is an error that no tag mends."""
DELETE, CAPITAL, LOWER = "delete", "capital", "lower"
PAIR_TAGS = SWAP, JOIN, HYPHEN = "swap", "join", "hyphen"
"""These take the next word too."""
WORD, ENDING = "=", "~"
"""`=their` puts that word in, and `~ent>ence` changes an ending."""
FIXED_TAGS = (KEEP, OTHER, DELETE, CAPITAL, LOWER, *PAIR_TAGS, *FORMS)

_LEAST_STEM = 3


def rewrite(tag: str, word: str, following: str, lexicon: Lexicon) -> str | None:
    """What `tag` makes of `word`, and of `following` if it is in PAIR_TAGS; None if nothing."""
    if tag == DELETE:
        return ""
    if tag in FORMS:
        return lexicon.inflect(word, tag)
    if tag in PAIR_TAGS:
        if not (word[0].isalnum() and following[:1].isalpha()):
            return None
        if tag == JOIN:
            return word + following if word + following in lexicon.common else None
        return f"{following} {word}" if tag == SWAP else f"{word}-{following}"
    if tag.startswith(ENDING):
        old, new = tag[1:].split(">")
        stem = word[: len(word) - len(old)]
        if word.endswith(old) and len(stem) >= _LEAST_STEM and stem.isalpha():
            bare = (stem + new).removesuffix("'s").removesuffix("'")
            return stem + new if lexicon.knows(bare) else None
    return tag[1:] if tag.startswith(WORD) and tag[1:] != word else None
