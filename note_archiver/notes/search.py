"""Notes' text, to show and to search."""

import os
from collections.abc import Callable, Iterable

from note_archiver.errors import Unreadable
from note_archiver.notes.note import Reader
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Version

SEARCHED = 100_000  # characters of each note


class NoteTexts:
    def __init__(self, sandbox: Sandbox, reader: Reader) -> None:
        self._sandbox = sandbox
        self._reader = reader
        self._searchable: dict[str, tuple[Version | None, str]] = {}

    def of(self, path: str) -> str:
        try:
            return self._reader.text(path)
        except Unreadable as error:
            return f"({error})"

    def search(self, paths: Iterable[str], query: str, carry_on: Callable[[], bool]) -> set[str]:
        """The notes with every word of the query in their name or text. Each is read once, until it changes."""
        words = query.casefold().split()
        found = set()
        for path in paths:
            if not carry_on():
                break
            text = self._folded(path)
            if all(word in text for word in words):
                found.add(path)
        return found

    def _folded(self, path: str) -> str:
        try:
            version = Version.of(os.lstat(os.path.join(self._sandbox.root, path)))
        except (OSError, ValueError):
            version = None
        if path not in self._searchable or self._searchable[path][0] != version:
            self._searchable[path] = version, f"{path}\n{self.of(path)[:SEARCHED]}".casefold()
        return self._searchable[path][1]
