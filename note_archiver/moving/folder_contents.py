"""The notes that were in each folder when it moved whole, to know one that the user takes out of it later."""

import json
from contextlib import suppress
from pathlib import Path

from note_archiver.errors import ArchiverError
from note_archiver.moving.changes import Changes
from note_archiver.moving.vault import Vault
from note_archiver.notes.ignoring import IgnorePatterns
from note_archiver.notes.note import is_note

FILE = "folder-contents.jsonl"


def record_folder_contents(state: Path, changes: Changes, vault: Vault) -> None:
    """Before they move. Losing this only lets a plan offer a note again, so it never stops a run."""
    folders = [move for move in changes.moves if move.is_folder]
    if not folders:
        return
    files = vault.listing.files
    with suppress(OSError, ArchiverError), open(state / FILE, "a", encoding="ascii") as file:
        patterns = IgnorePatterns(vault.sandbox, vault.settings, vault.listing)  # an ignored note's name is private
        for move in folders:
            prefix = f"{move.source}/"
            notes = [path for path in files if path.startswith(prefix) and is_note(path)]
            inodes = {path.removeprefix(prefix): files[path].inode for path in notes if not patterns.ignores(path)}
            file.write(json.dumps([move.target, inodes]) + "\n")


def folder_contents(state: Path) -> dict[str, dict[str, int]]:
    """By where each folder went, the inode of each note by its path in the folder."""
    found = {}
    with suppress(OSError):
        for line in (state / FILE).read_bytes().splitlines():
            with suppress(ValueError, TypeError):  # a line that a crash cut short
                target, inodes = json.loads(line)
                found[target] = inodes
    return found
