"""Links in hidden notes, which are never edited."""

import os
from contextlib import suppress

from note_archiver.errors import OutsideFolder, Unreadable
from note_archiver.moving.vault import Vault
from note_archiver.notes.links import LINKING_SUFFIXES, Link, find_links
from note_archiver.notes.names import base, join, suffix
from note_archiver.notes.text import decode

# Other hidden folders hold an app's copies and deleted notes, whose links nobody follows.
FOLDERS_OF_NOTES = (".github",)
SCRATCH_STARTS = ("._", ".#", ".~")  # of macOS, Emacs and office programs


def links_in_hidden_notes(vault: Vault) -> dict[str, list[Link]]:
    found = {}
    for path in _hidden_paths(vault):
        if suffix(path) in LINKING_SUFFIXES and not base(path).startswith(SCRATCH_STARTS):
            with suppress(Unreadable):
                found[path] = find_links(path, decode(vault.sandbox.read(path, hidden=True)))
    return found


def _hidden_paths(vault: Vault) -> list[str]:
    paths = sorted(vault.listing.hidden)
    for folder in vault.listing.hidden.intersection(FOLDERS_OF_NOTES):
        with suppress(OSError, OutsideFolder):
            paths += [join(folder, name) for name in os.listdir(vault.sandbox.locate(folder, hidden=True))]
    return paths
