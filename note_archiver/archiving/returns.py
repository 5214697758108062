"""What the user took back, or left unticked, so that neither a rule nor the next plan overrules them."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property, partial

from note_archiver.archiving.archive_folder import is_archive
from note_archiver.moving.changes import Move
from note_archiver.moving.corrections import RECENT, RELINKING_SECONDS
from note_archiver.moving.folder_contents import folder_contents
from note_archiver.moving.journal import Journal
from note_archiver.notes.names import base, folded, join, lineage, parent, says_nothing
from note_archiver.notes.scan import Listing
from note_archiver.notes.survey import Survey
from note_archiver.notes.text import decode
from note_archiver.plan.model import Entry
from note_archiver.plan.parser import parse
from note_archiver.reasons import Reason
from note_archiver.reasons.archiving import Retired
from note_archiver.reasons.sorting import Placed

DATE_PART = re.compile(r"(?<!\d)(?:\d{4}|\d\d)(?!\d)")


class Returns:
    def __init__(self, journal: Journal, listing: Listing, survey: Survey) -> None:
        self._journal = journal
        self._listing = listing
        self._survey = survey
        self._is_archive = cache(partial(is_archive, listing=listing, survey=survey))

    def respecting(self, entry: Entry, witness: str, *, may_be_declined: bool = True) -> Entry:
        """The entry, unticked if the user has said no to it. `witness` is the note that it rests on."""
        reason = self._why_not(entry, witness, may_be_declined) if entry.ticked else None
        return replace(entry, ticked=False, sure=False, reason=reason) if reason else entry

    def was_archived(self, path: str) -> bool:
        return any(map(self._is_archive, self._taken_from(path)))

    def _why_not(self, entry: Entry, witness: str, may_be_declined: bool) -> Reason | None:
        folder = entry.folder or ""
        if self._is_archive(folder) and self.was_archived(entry.path):
            return Retired.BROUGHT_BACK()
        if any(_undated(folder) == _undated(other) for other in self._taken_from(entry.path)):
            return Placed.MOVED_BACK()
        if may_be_declined and folded(entry.path) in self._declined:
            heading, when = self._declined[folded(entry.path)]
            is_unchanged = self._listing.files[witness].modified_ns / 1e9 < when + RELINKING_SECONDS
            if is_unchanged and folded(heading) == folded(folder):
                return Placed.DECLINED()
        return None

    def _taken_from(self, path: str) -> set[str]:
        """The folders that the user took this note out of, or a folder that it lies in."""
        return {folder for step in lineage(path.rstrip("/")) for folder in self._departures.get(step, ())}

    @cached_property
    def _departures(self) -> dict[str, set[str]]:
        origins = {run.id: run.origin for run in self._journal.runs()}
        left: dict[str, set[str]] = {}  # by where we last put each note or folder
        last: dict[str, Move] = {}
        for run, phase, move in self._journal.moves():
            if move.is_attachment or run not in origins:
                continue
            was_ours = last.pop(move.source, None) is not None
            folders = left.pop(move.source, set())
            source = parent(move.source)
            is_fetched = origins[run] == "plan" and self._is_archive(source)
            is_refiled = was_ours and self._survey.is_loose(move.source)  # or a rule and the engine would take turns
            if phase == "undo" or is_fetched or is_refiled:
                folders.add(source)
            left[move.target] = folders
            last[move.target] = move

        found: dict[str, set[str]] = defaultdict(set)
        for target, move in last.items():
            if target in self._listing.files or target in self._listing.folders:
                found[target] |= left[target]
                continue
            for path in self._whereabouts(move):
                found[path] |= left[target] | {parent(target)}
        for folder, inodes in folder_contents(self._journal.file.parent).items():
            if folder in last and folder in self._listing.folders:
                for path, was_in in self._taken_out(folder, inodes):
                    found[path].add(was_in)
        return found

    def _taken_out(self, folder: str, inodes: Mapping[str, int]) -> Iterator[tuple[str, str]]:
        """The notes that have left a folder since it moved whole, each with the folder that it was in."""
        files = self._listing.files
        for name, inode in inodes.items():
            path = join(folder, name)
            if path not in files:
                namesakes = [other for other in self._by_name.get(folded(base(name)), []) if other in files]
                for other in namesakes:
                    if len(namesakes) == 1 or files[other].inode == inode:
                        yield other, parent(path)

    def _whereabouts(self, move: Move) -> list[str]:
        """Of something that is not where we put it. A doubt only leaves a line unticked."""
        namesakes = self._by_name.get(folded(base(move.target)), [])
        files = self._listing.files
        same_file = self._by_version.get((move.version.inode, move.version.modified_ns), [])
        if same_file and move.version.inode:
            return same_file
        if says_nothing(move.target):
            return [path for path in namesakes if path not in files or files[path].inode == move.version.inode]
        if move.source in files or move.source in self._listing.folders:
            return [move.source]
        return namesakes

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in (*self._listing.files, *self._listing.folders):
            found[folded(base(path))].append(path)
        return found

    @cached_property
    def _by_version(self) -> dict[tuple[int, int], list[str]]:
        return {(version.inode, version.modified_ns): [path] for path, version in self._listing.files.items()}

    @cached_property
    def _declined(self) -> dict[str, tuple[str, float]]:
        """By folded path, the heading that a recent plan was applied with it unticked under, and when."""
        found: dict[str, tuple[str, float]] = {}
        for run in self._journal.runs("applied"):
            if run.origin == "plan" and time.time() - run.time < RECENT:
                for key, heading in parse(decode(self._journal.plan(run))).unticked().items():
                    if heading is None:
                        found.pop(key, None)
                    else:
                        found[key] = (heading, run.time)
        return found


def _undated(folder: str) -> str:
    """A note's year may change with its file's date."""
    return DATE_PART.sub("0", folded(folder))
