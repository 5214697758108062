"""The id that Notion puts at the end of every name."""

import re

from note_archiver.notes.names import legal_name, stem, suffix

ENDS_IN_ID = re.compile(r"(.+) [0-9a-f]{32}")
LONGEST = 120  # characters


def without_export_id(path: str) -> str | None:
    """The file's new name. None if it has no id, or nothing else."""
    found = ENDS_IN_ID.fullmatch(stem(path))
    name = legal_name(found[1], LONGEST) if found else ""
    return name + suffix(path) if name else None
