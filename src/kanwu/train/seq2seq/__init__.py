"""Trains encoder-decoders, and exports them."""
