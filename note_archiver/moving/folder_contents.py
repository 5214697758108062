"""The notes that were in each folder when it moved whole, to know one that the user takes out of it later."""

import json
from contextlib import suppress
from pathlib import Path

from note_archiver.moving.changes import Changes
from note_archiver.notes.note import is_note
from note_archiver.notes.scan import Listing

FILE = "folder-contents.jsonl"


def record_folder_contents(state: Path, changes: Changes, listing: Listing) -> None:
    """Before they move. Losing this only lets a plan offer a note again, so it never stops a run."""
    lines = []
    for move in changes.moves:
        if move.source in listing.folders and not move.is_attachment:
            prefix = f"{move.source}/"
            notes = [path for path in listing.files if path.startswith(prefix) and is_note(path)]
            inodes = {path.removeprefix(prefix): listing.files[path].inode for path in notes}
            lines.append(json.dumps([move.target, inodes]) + "\n")
    if lines:
        with suppress(OSError), open(state / FILE, "a", encoding="ascii") as file:
            file.writelines(lines)


def folder_contents(state: Path) -> dict[str, dict[str, int]]:
    """By where each folder went, the inode of each note by its path in the folder."""
    found = {}
    with suppress(OSError):
        for line in (state / FILE).read_bytes().splitlines():
            with suppress(ValueError, TypeError):  # a line that a crash cut short
                target, inodes = json.loads(line)
                found[target] = inodes
    return found
