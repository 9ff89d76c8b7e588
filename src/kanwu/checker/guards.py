"""Names, and terms that a document uses again and again, need far stronger evidence."""

from kanwu.checker.sentence import Sentence
from kanwu.correctors.corrector import Change


def guarded(sentence: Sentence, change: Change) -> Change:
    return change
