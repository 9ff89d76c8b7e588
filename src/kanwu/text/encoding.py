"""Bytes to text, in the encodings that Chinese is saved in."""

import codecs
import re
from itertools import filterfalse, islice
from typing import NamedTuple

from charset_normalizer import CharsetMatch, from_bytes

from kanwu.errors import KanwuError

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "utf_16_le", "utf_16_be"]
_BOMS = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}

# Punctuation and the characters of GB 2312, or of Big5's first level. A list of names has these.
_EVERYDAY = {
    "gb18030": re.compile(rb"[\xa1-\xa3\xb0-\xf7][\xa1-\xfe]"),
    "cp950": re.compile(rb"[\xa1-\xc6]"),
}
# The 300 commonest characters, in both scripts, make up over half of any Chinese text.
_COMMON = (
    "，。、的一是在了我有不和个人这中以为你可他时会大用能上到国对来要们出过年生学自行成发作下于地"
    "法分后多得数方理定进动也现面如同子好实就最家开很力些机里而化都经着本新性么看与文其道部那种心"
    "业度高间关说工并主小全制之还加但应前合当所表通没重点更量提将果体长解入事情建然者常等被使电公"
    "程从相起日问它己天需去知明感因内意系或产只影式正想外区民代据结题手变试无此样特次名计件设第比"
    "接记展水向该物她信三保持位两什术吗务统及任政平十目回活车由把安让改管基类期导模做标员习处美型"
    "器像已品身每何气月算放立调单非二原别口市确觉给路先步认受利完值字头指强总交深线质场门决复义求"
    "西规取整片真组具直资色技构存教助序形网节条斯共创效运白個這為時會國對來們過學發於後數進動現實"
    "開機裡經著麼與種業間關說並還應當沒點將體長電從問內產區據結題變試無樣計設記該兩術嗎務統車讓類"
    "導標員習處氣調單別確覺給認頭強總線質場門決復義規組資構網節條創運"
)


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
    block = _EVERYDAY.get(reading.encoding)
    everyday = sum(bool(block and block.match(char.encode(reading.encoding))) for char in sample)
    is_chinese = common > len(sample) / 10 or everyday >= 0.8 * len(sample)
    return 2 * common + everyday if is_chinese else -1
