"""What both kinds of finding need from the text round them."""

from kanwu.checker.sentence import Sentence
from kanwu.text import script
from kanwu.text.chars import encodable
from kanwu.text.edit import Edit
from kanwu.text.sentences import Passage


def plain(text: str) -> str:
    """`text` in simplified characters, position by position."""
    return script.simplify(encodable(text))


def finding(
    text: str, start: int, new: str, rule: str, confidence: float, message: str, **fields: object
) -> Edit:
    """`message` is put into the text's script, and then gets `old`, `new` and the `fields`."""
    end = start + len(new)
    old = text[start:end]
    message = Sentence(text, Passage(start, end, start, end)).in_script(message)
    message = message.format(old=old, new=new, **fields)
    return Edit(start, end, old, new, "consistency", confidence, rule, message)
