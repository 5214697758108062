"""The filed notes, and whole folders, that a rule with `within` would move."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import date

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError
from note_archiver.events import Notice
from note_archiver.notes.names import folded
from note_archiver.notes.scan import Version
from note_archiver.pipeline import Pipeline
from note_archiver.plan.document import is_untouched
from note_archiver.plan.model import Entry
from note_archiver.plan.parser import parse
from note_archiver.plan.summary import read_plan
from note_archiver.reasons import Reason
from note_archiver.reasons.archiving import Retired
from note_archiver.reasons.sorting import Placed

QUIET = 5.0  # seconds after the last save, before the notes are looked at
SETTLED_BY_USER = (Placed.MOVED_BACK, Placed.DECLINED, Retired.BROUGHT_BACK)


class RuledNotes:
    def __init__(self, archiver: Archiver, pipeline: Pipeline, settle: float | None) -> None:
        self._archiver = archiver
        self._pipeline = pipeline
        self._quiet = QUIET if settle is None else min(settle, QUIET)
        self._seen: Mapping[str, Version] | None = None
        self._due = math.inf
        self._day = date.today()
        self._told: set[Reason] = set()
        self.entries: dict[str, Entry] = {}

    def update(self) -> None:
        """Catch up with what the pipeline has listed."""
        selection = self._pipeline.selector.for_filed()
        declined = self._unticked_in_plan() if selection.entries else set()
        self.entries = {
            path: entry
            for path, entry in selection.entries.items()
            if folded(path) not in declined and not (entry.reason and entry.reason.cause in SETTLED_BY_USER)
        }
        self._day = date.today()
        for remark in selection.remarks:
            if remark not in self._told:
                self._told.add(remark)
                self._archiver.report(Notice(remark))

    def needs_update(self, reached: Mapping[str, Version]) -> bool:
        """Given the files that rules reach, as they are now. Notes also grow old overnight."""
        now = time.monotonic()
        if reached != self._seen:
            self._seen = reached
            self._due = now + self._quiet if reached else math.inf
        if now < self._due:
            return self._day != date.today()
        self._due = math.inf
        return True

    def seconds_left(self) -> float:
        return self._due - time.monotonic()

    def versions(self, files: Mapping[str, Version]) -> dict[str, Version]:
        """A folder's changes whenever one of its files does."""
        found = {}
        for path in self.entries:
            if path in files:
                found[path] = files[path]
            elif inside := [files[file] for file in files_in(path, files)]:
                found[path] = Version(sum(each.size for each in inside), max(each.modified_ns for each in inside), 0)
        return found

    def _unticked_in_plan(self) -> set[str]:
        with suppress(ArchiverError, OSError):
            text = read_plan(self._archiver.plan_path)
            if not is_untouched(text):
                return {path for path, heading in parse(text).unticked().items() if heading is not None}
        return set()


def files_in(path: str, files: Mapping[str, Version]) -> list[str]:
    """Those of a folder's entry, with the note beside it that has its name."""
    if not path.endswith("/"):
        return []
    return [file for file in files if file.startswith(path) or file == f"{path[:-1]}.md"]
