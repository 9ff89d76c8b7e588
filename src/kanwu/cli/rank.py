def rank() -> None:
    """To be written."""
