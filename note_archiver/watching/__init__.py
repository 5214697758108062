"""From file events to settled notes, filed or left for review."""
