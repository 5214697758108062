"""`write_summary`: the only way from a planner to the disk."""

import os
import shutil
import time
from collections.abc import Mapping
from pathlib import Path

from note_archiver.errors import ArchiverError, Cancelled, Unreadable
from note_archiver.events import Confirm, Notice, Report
from note_archiver.notes.names import PLAN_NAME, PLAN_STAMP
from note_archiver.notes.note import Note
from note_archiver.notes.sandbox import MAX_FILE_BYTES, Sandbox
from note_archiver.notes.text import decode
from note_archiver.plan.baseline import Baselines
from note_archiver.plan.document import is_untouched
from note_archiver.plan.evidence import Shown, check
from note_archiver.plan.model import Plan
from note_archiver.plan.permissions import mode_for
from note_archiver.plan.revision import Edited
from note_archiver.plan.versions import PlanVersion, composed
from note_archiver.reasons.planning import OldPlan
from note_archiver.state import folder_state, keep_newest, private, write_atomically

COPIES_KEPT = 100


class PlanFile:
    def __init__(
        self, path: Path, root: Path, confirm: Confirm, report: Report, baselines: Baselines | None = None
    ) -> None:
        self._baselines = baselines
        self._refines: str | None = None
        self.path = path
        self._root = root
        self._confirm = confirm
        self._report = report
        self._may_replace: bytes | None = None

    def open_to_refine(self) -> str:
        """Its text, which is then replaced without asking, since all that is the user's in it is kept."""
        self._refines = read_plan(self.path)
        self._refuse_a_note(self._refines)
        return self._refines

    def make_way(self) -> bool:
        """Ask before replacing someone's work. True if there is such work."""
        if not self.path.parent.is_dir() or self.path.is_dir():
            raise ArchiverError(f"The plan cannot be written to {self.path}: give a file in a folder that exists.")
        if not os.access(self.path.parent, os.W_OK):
            raise ArchiverError(f"{self.path.parent} is read-only. Write the plan elsewhere with --output FILE.")
        if not self.path.exists():
            return False
        try:
            text = read_plan(self.path)
        except ArchiverError:
            text = ""
        if is_untouched(text) or text == self._refines:
            return False
        if self._refines is not None:
            raise ArchiverError(
                f"{self.path.name} was edited while it was being refined, and is left as it is. Try again."
            )
        self._refuse_a_note(text)
        if self._may_replace != text.encode():
            whose = "has your edits" if PLAN_STAMP.search(text) else "was not written by note-archiver"
            if not self._confirm(f"{self.path.name} {whose}. Replace it?"):
                raise Cancelled(f"{self.path.name} was kept.")
            self._may_replace = text.encode()
        return True

    def write(self, version: PlanVersion, mode: int | None = None) -> None:
        if self.make_way():  # again, since planning takes time
            copy = private(folder_state(self._root) / "replaced") / f"{time.time_ns()}-{self.path.name}"
            shutil.copyfile(self.path, copy, follow_symlinks=False)
            keep_newest(copy.parent, COPIES_KEPT)
            self._report(Notice(OldPlan.KEPT(copy=str(copy))))
        if self._baselines:
            self._baselines.save(version.stamp, version.baseline)
        write_atomically(self.path, version.document.text(), mode)

    def _refuse_a_note(self, text: str) -> None:
        is_among_notes = self.path.parent.resolve().is_relative_to(self._root) and self.path.name != PLAN_NAME
        if is_among_notes and not PLAN_STAMP.search(text):
            raise ArchiverError(f"{self.path} is one of your notes. Give the plan another name.")


def write_summary(
    plan: Plan,
    sandbox: Sandbox,
    notes: Mapping[str, Note],
    loose: list[str],
    file: PlanFile | None,
    shown: Shown | None = None,
    edited: Edited | None = None,
) -> str:
    """Check the evidence, then write the plan and return its text. A dry run has no file."""
    check(plan, sandbox, notes, loose, shown)
    has_edits = edited is not None and not is_untouched(edited.document.text())
    version = composed(plan, edited, has_edits=has_edits)
    if file:
        file.write(version, mode_for(plan, sandbox.root, file.path))
    return version.document.text()


def read_plan(path: Path) -> str:
    if not path.is_file():
        raise ArchiverError(f"There is no plan at {path}. Make one with `note-archiver plan`.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ArchiverError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
    try:
        return decode(path.read_bytes())
    except Unreadable as error:
        raise ArchiverError(f"{path} is {error}.") from error
