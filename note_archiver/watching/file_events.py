"""File events. They can be lost or doubled, so they only say when to look, and how a note was written."""

import os
import sys
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserver

from note_archiver.notes.note import is_note

READS = (events.FileOpenedEvent, events.FileClosedNoWriteEvent)


class FileEvents(events.FileSystemEventHandler):
    def __init__(self, root: Path, wake: threading.Event) -> None:
        self._root = root
        self._wake = wake
        self._observer: BaseObserver | None = None
        self._reports_closing = False
        self._lock = threading.Lock()
        self._saves: Counter[str] = Counter()
        self._unfinished: set[str] = set()

    def listen(self, inboxes: list[str], *, poll: bool) -> None:
        """Only where loose notes are, so that a large vault does not run into the system's watch limit."""
        self.close()
        self._observer = PollingObserver(timeout=2) if poll else Observer()
        self._reports_closing = sys.platform == "linux" and not poll
        self._observer.schedule(self, self._root)
        for inbox in inboxes:
            self._observer.schedule(self, self._root / inbox, recursive=True)
        self._observer.start()

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
            with suppress(RuntimeError):  # it never started
                self._observer.join()
            self._observer = None

    def saves(self, path: str) -> int:
        """How often the note was seen being saved. A write that is still open counts as many."""
        with self._lock:
            if path in self._unfinished:
                return self._saves[path] + 2
            return self._saves[path]

    def keep_only(self, paths: set[str]) -> None:
        with self._lock:
            gone = [path for path in {*self._saves, *self._unfinished} - paths if not (self._root / path).exists()]
            for path in gone:
                del self._saves[path]
                self._unfinished.discard(path)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, READS):
            return
        with suppress(ValueError), self._lock:  # an exception here would end the observer's thread
            if self._reports_closing and not event.is_directory:
                self._count(event, self._relative(event.src_path))
        self._wake.set()

    def _count(self, event: events.FileSystemEvent, path: str) -> None:
        if isinstance(event, events.FileMovedEvent):
            target = self._relative(event.dest_path)
            if is_note(target):
                self._saves[target] += self._saves.pop(path, 1)
        elif isinstance(event, events.FileClosedEvent) and is_note(path):
            self._saves[path] += 1
            self._unfinished.discard(path)
        elif isinstance(event, events.FileModifiedEvent) and is_note(path):
            self._unfinished.add(path)

    def _relative(self, location: bytes | str) -> str:
        return Path(os.fsdecode(location)).relative_to(self._root).as_posix()
