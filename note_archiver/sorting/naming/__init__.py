"""Names for new folders, and for notes."""
