"""Seq2Edit: grammar by tags, applied in rounds."""
