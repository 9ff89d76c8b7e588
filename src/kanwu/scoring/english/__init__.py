"""Scoring English: tokens, ERRANT's edits and types, and MaxMatch."""
