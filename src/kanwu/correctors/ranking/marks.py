"""Corrections of punctuation, and the rules for the enumeration comma."""

import re
import unicodedata
from collections.abc import Sequence

from kanwu.correctors.ranking.estimate import Version, patched

_CLOSED_LIST = re.compile("、[^、，。；！？]+和[^、，。；！？]+(?:[，。；！？]|$)")


def is_punctuation(text: str) -> bool:
    return all(unicodedata.category(char)[0] == "P" for char in text)


def only_punctuation(reading: str, version: Version) -> bool:
    return bool(version) and all(is_punctuation(reading[a:b] + new) for a, b, new in version)


def by_enumeration(reading: str, ranked: Sequence[Version]) -> Version | None:
    """The winner, where the source has ， and no 、 and the rules name one.

    A lone version with 、 wins. Of several with more than one, the best that ends its list with 和.
    """
    if "，" not in reading or "、" in reading:
        return None
    listing = {version: text for version in ranked if "、" in (text := patched(reading, version))}
    if len(listing) == 1:
        return next(iter(listing))
    long = [version for version, text in listing.items() if text.count("、") > 1]
    closed = (version for version in long if _CLOSED_LIST.search(listing[version]))
    return next(closed, None) if len(long) > 1 else None
