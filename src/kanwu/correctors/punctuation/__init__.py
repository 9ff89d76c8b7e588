"""Punctuation by GB/T 15834, as rules with ids."""

from kanwu.correctors.punctuation.finder import find
from kanwu.correctors.punctuation.rules import RULES

__all__ = ["RULES", "find"]
