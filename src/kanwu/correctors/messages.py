"""The rule id and the reason for a model's edit."""

from kanwu.correctors.corrector import Change
from kanwu.text.chars import HAN_CHAR, HAN_RUN, is_han
from kanwu.text.edit import Kind
from kanwu.text.likeness import shape_likeness, sound_likeness
from kanwu.text.words import covering, words

RULES = {
    "spelling.sound": "“{old}”应为“{new}”：读音相同或相近，疑为别字",
    "spelling.shape": "“{old}”应为“{new}”：字形相近，疑为别字",
    "spelling.de": "“{old}”应为“{new}”：定语后用“的”，状语后用“地”，补语前用“得”",
    "spelling.context": "“{old}”应为“{new}”：与上下文不合",
    "missing.character": "“{old}”应为“{new}”：漏了“{replacement}”",
    "extra.repeat": "“{old}”应为“{new}”：“{original}”重复",
    "extra.character": "“{old}”应为“{new}”：“{original}”多余",
    "order.swap": "“{old}”应为“{new}”：顺序颠倒",
    "grammar.word": "“{old}”宜改为“{new}”：“{original}”用在这里不恰当",
    "grammar.missing": "“{old}”宜改为“{new}”：缺少“{replacement}”",
    "grammar.extra": "“{old}”宜改为“{new}”：这里不需要“{original}”",
    "grammar.order": "“{old}”宜改为“{new}”：语序不当",
    "grammar.punctuation": "“{old}”宜改为“{new}”：断句或标点不当",
}


GRAMMAR = "grammar"
"""The `Change.rule` of a grammar corrector; its shape then decides the rule's id."""


def classify(sentence: str, change: Change) -> tuple[Kind, str]:
    """The kind and the rule of a change to `sentence`, in simplified characters."""
    start, end, replacement = change[:3]
    original = sentence[start:end]
    if change.rule == GRAMMAR and not {original, replacement} <= set("的地得"):
        return _classify_grammar(original, replacement)
    if len(replacement) > len(original):
        return "missing", "missing.character"
    if len(replacement) < len(original):
        repeated = sentence.endswith(original, 0, start) or sentence.startswith(original, end)
        return "extra", "extra.repeat" if repeated else "extra.character"
    if sorted(original) == sorted(replacement):
        return "order", "order.swap"
    pairs = list(zip(original, replacement, strict=True))
    sound = min(sound_likeness(*pair) for pair in pairs)
    if {original, replacement} <= set("的地得"):
        return "spelling", "spelling.de"
    if sound < 0.8 and min(shape_likeness(*pair) for pair in pairs) >= 0.5:
        return "spelling", "spelling.shape"
    return "spelling", "spelling.sound" if sound >= 0.6 else "spelling.context"


def _classify_grammar(original: str, replacement: str) -> tuple[Kind, str]:
    if not HAN_CHAR.search(original + replacement):
        return "punctuation", "grammar.punctuation"
    if not original:
        return "missing", "grammar.missing"
    if not replacement:
        return "extra", "grammar.extra"
    if sorted(original) == sorted(replacement):
        return "order", "grammar.order"
    alike = len(original) == len(replacement) and HAN_RUN.fullmatch(original + replacement)
    return "spelling" if alike else "grammar", "grammar.word"


def context(sentence: str, start: int, end: int, replacement: str) -> tuple[int, int]:
    """The span to quote in a message: the edit and the rest of the word that it mends."""
    fixed = sentence[:start] + replacement + sentence[end:]
    grown = len(replacement) - (end - start)
    found = [word for word in words(fixed) if is_han(fixed[word.start])]
    near = covering(found, start, start + len(replacement))
    if grown and not any(word.end - word.start > len(replacement) for word in near):
        near = covering(found, start - 1, start + len(replacement) + 1)
    return min([start, *(w.start for w in near)]), max([end, *(w.end - grown for w in near)])
