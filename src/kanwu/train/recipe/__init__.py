"""Reads recipes and runs their stages."""
