"""Builds the table of characters' sounds and shapes from pypinyin and Unihan.

Run `python -m kanwu.train.likeness FOLDER`, where FOLDER holds the `Unihan_*.txt.bz2` files
(Debian's unicode-data package puts them in /usr/share/unicode).
"""

import bz2
import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from pypinyin import Style, pinyin
from pypinyin.contrib.tone_convert import to_normal
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from kanwu.text.likeness import TABLE, Facts, shape_of

_SHORTLIST = 120
_LOOK_ALIKES = 8


def build(unihan: Path) -> str:
    """The table for the characters of GB 2312, Big5 and the General Standard list."""
    fields: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for part in ("DictionaryLikeData", "OtherMappings", "Readings"):
        with bz2.open(unihan / f"Unihan_{part}.txt.bz2", "rt", encoding="utf-8") as lines:
            for line in lines:
                if line.startswith("U+"):
                    point, field, value = line.rstrip("\n").split("\t")
                    fields[chr(int(point[2:], 16))][field] = value
    facts = {
        char: _facts(char, known)
        for char, known in sorted(fields.items())
        if known.keys() & {"kGB0", "kBigFive", "kTGH"}
    }
    common = [char for char in facts if "kGB0" in fields[char]]
    codes = [facts[char].cangjie for char in common]
    for char, row in zip(
        common, cdist(codes, codes, scorer=Indel.normalized_distance), strict=True
    ):
        near = [common[i] for i in np.argsort(row, kind="stable")[:_SHORTLIST] if common[i] != char]
        near.sort(key=lambda other: -shape_of(facts[char], facts[other]))
        facts[char] = facts[char]._replace(look_alikes="".join(near[:_LOOK_ALIKES]))
    return "".join("\t".join((char, *row)).rstrip("\t") + "\n" for char, row in facts.items())


def _facts(char: str, known: dict[str, str]) -> Facts:
    # pypinyin also lists archaic readings, so keep only those in a modern dictionary.
    listed = re.findall(r":(\S+)", known.get("kTGHZ2013") or known.get("kXHC1983", ""))
    modern = set(map(to_normal, listed))
    first, *others = pinyin(char, Style.NORMAL, heteronym=True)[0]
    return Facts(
        readings=" ".join([first, *(other for other in others if other in modern)]),
        cangjie=known.get("kCangjie", ""),
        corners=known.get("kFourCornerCode", "").replace(".", "")[:5],
        series=" ".join(re.findall(r"\d+", known.get("kPhonetic", ""))),
    )


if __name__ == "__main__":
    TABLE.write_text(build(Path(sys.argv[1])), "utf-8", newline="\n")
