"""The rule id and the reason for a model's edit."""

from kanwu.text.chars import is_han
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
}


def classify(sentence: str, start: int, end: int, replacement: str) -> tuple[Kind, str]:
    """The kind and the rule of replacing `sentence[start:end]`, in simplified characters."""
    original = sentence[start:end]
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


def context(sentence: str, start: int, end: int, replacement: str) -> tuple[int, int]:
    """The span to quote in a message: the edit and the rest of the word that it mends."""
    fixed = sentence[:start] + replacement + sentence[end:]
    grown = len(replacement) - (end - start)
    found = [word for word in words(fixed) if is_han(fixed[word.start])]
    near = covering(found, start, start + len(replacement))
    if grown and not any(word.end - word.start > len(replacement) for word in near):
        near = covering(found, start - 1, start + len(replacement) + 1)
    return min([start, *(w.start for w in near)]), max([end, *(w.end - grown for w in near)])
