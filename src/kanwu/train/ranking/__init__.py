"""Training: ranking."""
