"""Edits, sentences, tokens and what is known about characters and words."""
