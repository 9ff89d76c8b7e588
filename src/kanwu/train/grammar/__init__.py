"""Training: grammar."""
