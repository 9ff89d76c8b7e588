"""Training: seq2seq."""
