"""Quality estimation."""
