"""Quality estimation: how good each correction of a sentence is, and which one to take."""
