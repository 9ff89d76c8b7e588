"""Run-time models and rules, which propose edits."""
