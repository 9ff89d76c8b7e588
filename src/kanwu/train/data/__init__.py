"""From files of text and pairs to batches."""
