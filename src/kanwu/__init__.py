"""Kanwu (勘误), an offline proofreader for Chinese."""

from kanwu.checker.checker import Checker, check, fix
from kanwu.errors import KanwuError
from kanwu.text.edit import Edit

__all__ = ["Checker", "Edit", "KanwuError", "check", "fix"]
