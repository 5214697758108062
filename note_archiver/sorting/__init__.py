"""The local engine: which folder each note belongs in."""
