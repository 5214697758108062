"""A quick look at the top of the folder and its inboxes, with the observer kept on them."""

import threading

from note_archiver.archiver import Archiver
from note_archiver.errors import explain
from note_archiver.events import Notice
from note_archiver.notes.scan import Version, scan
from note_archiver.notes.survey import Survey, inboxes
from note_archiver.reasons.watching import WatchNotice
from note_archiver.watching.file_events import FileEvents
from note_archiver.watching.holds import note_files


class LooseNotes:
    def __init__(self, archiver: Archiver, wake: threading.Event, *, poll: bool) -> None:
        self._archiver = archiver
        self._poll = poll
        self._inboxes: list[str] = []
        self._observed: tuple[int, list[str]] | None = None  # the folder's inode, and its inboxes
        self.events = FileEvents(archiver.root, wake)

    @property
    def is_observed(self) -> bool:
        return self._observed is not None

    def observe_anew(self) -> None:
        """At the next look, since an observer does not follow a folder that was replaced."""
        self._observed = None

    def look(self) -> dict[str, Version]:
        settings = self._archiver.settings
        inode = self._archiver.root.stat().st_ino
        listing = scan(self._archiver.sandbox, only=[*self._inboxes, *settings.inbox])
        self._inboxes = inboxes(settings, listing)
        if self._observed != (inode, self._inboxes):
            self._observe()
            self._observed = (inode, self._inboxes)
            return self.look()  # whatever came before the observer began
        is_loose = Survey(inboxes=self._inboxes).is_loose
        return {path: version for path, version in note_files(listing.files).items() if is_loose(path)}

    def _observe(self) -> None:
        try:
            self.events.listen(self._inboxes, poll=self._poll)
        except OSError as error:
            self._archiver.report(Notice(WatchNotice.POLLING(problem=explain(error))))
            self.events.listen(self._inboxes, poll=True)
