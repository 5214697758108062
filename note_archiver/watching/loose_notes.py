"""A quick look at the top of the folder, its inboxes and what rules reach, with the observer kept on them."""

import threading
from collections.abc import Sequence

from note_archiver.archiver import Archiver
from note_archiver.errors import explain
from note_archiver.events import Notice
from note_archiver.notes.names import folded, typed_key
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
        self._observed: tuple[int, list[str]] | None = None  # the folder's inode, and the folders observed
        self.reached: dict[str, Version] = {}  # the files that rules with `within` reach, at the last look
        self.events = FileEvents(archiver.root, wake)

    @property
    def is_observed(self) -> bool:
        return self._observed is not None

    def observe_anew(self) -> None:
        """At the next look, since an observer does not follow a folder that was replaced."""
        self._observed = None

    def look(self, known_inboxes: Sequence[str] = ()) -> dict[str, Version]:
        settings = self._archiver.settings
        inode = self._archiver.root.stat().st_ino
        within = {typed_key(rule.within) for rule in settings.rules if rule.within}
        wanted = [*self._inboxes, *known_inboxes, *settings.inbox, *within]
        listing = scan(self._archiver.sandbox, only=None if "" in within else wanted)
        self._inboxes = inboxes(settings, listing)
        folders = [*self._inboxes, *sorted(folder for folder in ("", *listing.folders) if folded(folder) in within)]
        if self._observed != (inode, folders):
            self._observe(folders)
            self._observed = (inode, folders)
            return self.look()  # whatever came before the observer began
        prefixes = tuple(f"{folder}/" if folder else "" for folder in within)
        self.reached = {path: version for path, version in listing.files.items() if folded(path).startswith(prefixes)}
        is_loose = Survey(inboxes=self._inboxes).is_loose
        return {path: version for path, version in note_files(listing.files).items() if is_loose(path)}

    def _observe(self, folders: list[str]) -> None:
        try:
            self.events.listen(folders, poll=self._poll)
        except OSError as error:
            self._archiver.report(Notice(WatchNotice.POLLING(problem=explain(error))))
            self.events.listen(folders, poll=True)
