"""Kanwu (勘误), an offline proofreader for Chinese and English."""

from kanwu.checker.checker import Checker, check, fix
from kanwu.checker.ranking import Candidate, rank
from kanwu.errors import KanwuError
from kanwu.text.edit import Edit

__all__ = ["Candidate", "Checker", "Edit", "KanwuError", "check", "fix", "rank"]
