"""Corrects data sets: `job.correct_corpus` is the way in."""
