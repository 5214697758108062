"""Free names for files that are about to move."""

import os
import posixpath
from itertools import count

from note_archiver.notes.names import MAX_NAME_BYTES, base, folded, join, lineage
from note_archiver.notes.sandbox import Sandbox


class Places:
    """A name that is in use now is never given out, even if its file is leaving.

    So no move waits for another, and after a crash the disk alone shows which moves were made.
    """

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._taken: dict[str, list[str]] = {}
        self._keys: dict[str, set[str]] = {}
        self._next_number: dict[tuple[str, str], int] = {}

    def entries(self, folder: str) -> list[str]:
        if folder not in self._taken:
            location = self._sandbox.locate(folder)
            self._taken[folder] = os.listdir(location) if os.path.isdir(location) else []
            self._keys[folder] = set(map(folded, self._taken[folder]))
        return self._taken[folder]

    def reserve_folder(self, folder: str) -> None:
        for step in lineage(folder):
            self.entries(above := step.rpartition("/")[0])
            self._keys[above].add(folded(base(step)))

    def claim(self, source: str, folder: str, name: str) -> str:
        """`todo.md`, or else `todo 2.md`, and so on."""
        entries, wanted = self.entries(folder), folded(name)
        only_respelled = folded(source) == folded(join(folder, name))
        if only_respelled and sum(folded(entry) == wanted for entry in entries) == 1:
            return join(folder, name)
        stem, extension = posixpath.splitext(name)
        for number in count(self._next_number.get((folder, wanted), 1)):
            if number > 1:
                ending = f" {number}{extension}"
                room = MAX_NAME_BYTES - len(os.fsencode(ending))
                name = (
                    stem if len(os.fsencode(stem)) <= room else os.fsencode(stem)[:room].decode(errors="ignore")
                ) + ending
            if folded(name) not in self._keys[folder]:
                self._next_number[folder, wanted] = number
                break
        self._keys[folder].add(folded(name))
        return join(folder, name)
