"""Free names for files that are about to move."""

import os
import posixpath
from itertools import count

from note_archiver.notes.names import MAX_NAME_BYTES, base, folded, is_package, join, lineage, parent
from note_archiver.notes.sandbox import Sandbox


class FreeNames:
    """A name that is in use now is never given out, even if its file is leaving.

    So no move waits for another, and after a crash the disk alone shows which moves were made.
    """

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._on_disk: dict[str, list[str]] = {}  # folded names, by folder
        self._taken: dict[str, set[str]] = {}
        self._last_number: dict[tuple[str, str], int] = {}

    def reserve(self, path: str) -> None:
        """Keep this name, and those of the folders above it, from being given out."""
        for step in lineage(path):
            self._taken_in(parent(step)).add(folded(base(step)))

    def claim(self, source: str, folder: str, name: str) -> str:
        """`todo.md`, or else `todo 2.md`, and so on."""
        taken = self._taken_in(folder)
        wanted = folded(name)
        is_only_respelled = parent(source) == folder and folded(base(source)) == wanted
        if is_only_respelled and self._on_disk[folder].count(wanted) == 1:
            return join(folder, name)
        number = self._last_number.get((folder, wanted), 1)
        while folded(_numbered(name, number)) in taken:
            number += 1
        self._last_number[folder, wanted] = number
        free = _numbered(name, number)
        taken.add(folded(free))
        return join(folder, free)

    def claim_folder(self, source: str, folder: str, name: str, extensions: list[str]) -> str:
        """A name that is free for the folder and, with each of these extensions, for the notes beside it."""
        taken = self._taken_in(folder)
        if parent(source) == folder and folded(base(source)) == folded(name):
            return self.claim(source, folder, name)
        for number in count(1):
            free = _numbered(name, number, keeps_extension=is_package(name))
            names = {folded(free + extension) for extension in ("", *extensions)}
            if taken.isdisjoint(names):
                break
        taken |= names
        return join(folder, free)

    def _taken_in(self, folder: str) -> set[str]:
        if folder not in self._taken:
            location = self._sandbox.locate(folder)
            names = os.listdir(location) if os.path.isdir(location) else []
            self._on_disk[folder] = [folded(name) for name in names]
            self._taken[folder] = set(self._on_disk[folder])
        return self._taken[folder]


def _numbered(name: str, number: int, keeps_extension: bool = True) -> str:
    if number == 1:
        return name
    stem, extension = posixpath.splitext(name) if keeps_extension else (name, "")
    ending = f" {number}{extension}"
    room = MAX_NAME_BYTES - len(os.fsencode(ending))
    if len(os.fsencode(stem)) > room:
        stem = os.fsencode(stem)[:room].decode(errors="ignore")
    return stem + ending
