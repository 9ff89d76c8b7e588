"""Trains the Seq2Edit grammar stage on a tagger's encoder."""
