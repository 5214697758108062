"""Read-only access to a notes folder."""
