"""Redundant wording and blended constructions, found by templates."""
