"""File formats: prose out of a file, and edits back into it."""
