def corpus() -> None:
    """To be written."""
