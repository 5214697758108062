"""From a plan to changes on disk, and back. Only `disk` alters notes."""
