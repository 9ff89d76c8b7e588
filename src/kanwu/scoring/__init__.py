"""Metrics for any system's corrections."""
