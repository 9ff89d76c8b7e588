"""Plants errors in clean text. Nothing here needs the `train` extra."""
