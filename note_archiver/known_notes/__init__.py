"""Knowing a note again after it was moved, renamed, edited or away, even if nobody was watching."""
