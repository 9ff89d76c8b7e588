"""Bytes to text, in the encodings that Chinese is saved in."""

import codecs
from itertools import filterfalse, islice
from typing import NamedTuple

from charset_normalizer import CharsetMatch, from_bytes

from kanwu.errors import KanwuError

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "utf_16_le", "utf_16_be"]
_BOMS = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}

# The 300 commonest characters, in both scripts, make up over half of any Chinese text.
_COMMON = "，。、"


class Decoded(NamedTuple):
    text: str
    """Without the byte order mark, and with the line ends as they were."""
    encoding: str
    bom: bytes


def decode(data: bytes) -> Decoded:
    # The library's own ranking misreads short files, so every reading is kept and weighed.
    readings = from_bytes(data, threshold=10, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    best = max(readings, key=_weight, default=None)
    if best is None or _weight(best) < 0:
        raise KanwuError("is binary or damaged, or is not in UTF-8, UTF-16, GB18030 or Big5")
    encoding = _BOMS[data[:2]] if best.encoding == "utf_16" else best.encoding
    bom = "\ufeff".encode(encoding) if best.bom else b""
    return Decoded(str(best), encoding, bom)


def _weight(reading: CharsetMatch) -> float:
    """How much like Chinese a reading is. Below zero, it is not text at all."""
    text = str(reading)
    if "\0" in text:
        return -1
    if reading.bom or reading.encoding == "utf_8":
        return float("inf")
    sample = list(islice(filterfalse(str.isascii, text), 2000))
    common = sum(char in _COMMON for char in sample)
    too_short_to_tell = len(sample) < 8 and not reading.encoding.startswith("utf_16")
    return common if too_short_to_tell or common > len(sample) / 10 else -1
