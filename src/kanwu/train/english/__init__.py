"""Training: english."""
