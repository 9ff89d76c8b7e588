"""Settings, and the path from a text to its edits."""
