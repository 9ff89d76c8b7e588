"""Fits the judge of a model folder, and counts its n-grams."""
