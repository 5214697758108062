"""Finding the topics in notes that have no folder."""
