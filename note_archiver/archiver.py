"""All that a front end calls, and the values that it gets back.

What reads notes is imported on first use, so that `history` is quick.
"""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from note_archiver.errors import ArchiverError
from note_archiver.events import Confirm, Event, Report, silent
from note_archiver.moving import describe
from note_archiver.moving.changes import Changes
from note_archiver.moving.journal import Journal
from note_archiver.moving.runs import Run
from note_archiver.notes.archives import in_named_archive
from note_archiver.notes.config import read_settings
from note_archiver.notes.names import PLAN_NAME
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import scan
from note_archiver.settings import Settings
from note_archiver.state import folder_state

if TYPE_CHECKING:
    from note_archiver.archiving.origins import Origins
    from note_archiver.moving.mover import Mover, Preview
    from note_archiver.notes.note import Reader
    from note_archiver.pipeline import Pipeline
    from note_archiver.plan.editor import PlanEditor
    from note_archiver.plan.model import Scope
    from note_archiver.planner import Planned, Planner
    from note_archiver.reasons import Reason
    from note_archiver.search.searcher import Found, Result, Searcher
    from note_archiver.steering import Steering

__all__ = [
    "Archiver",
    "Changes",
    "Found",
    "Planned",
    "Preview",
    "Result",
    "Run",
    "Searcher",
    "Steering",
    "count_notes",
    "describe",
    "forget_folder",
    "in_named_archive",
]


class Archiver:
    """One notes folder. `sandbox`, `state`, `mover` and `pipeline` are for the watcher, never for a front end."""

    def __init__(self, folder: Path | str, report: Report = silent, *, forgiving: bool = False, **flags: Any) -> None:
        """Undo is `forgiving`: a mistake in the settings must not stand between users and their notes."""
        self.sandbox = Sandbox(folder)
        self.root = self.sandbox.root
        self.report = report
        self._flags = flags
        if not forgiving:
            self.reload_settings()
        self.plan_path = self.root / PLAN_NAME
        self.state = folder_state(self.root)
        self._journal = Journal(self.state)
        self._planner: Planner | None = None

    @cached_property
    def mover(self) -> Mover:
        from note_archiver.moving.mover import Mover

        return Mover(self.sandbox, lambda: self.settings, self.state, self._relay)

    @cached_property
    def settings(self) -> Settings:
        try:
            return read_settings(self.sandbox, **self._flags)
        except ArchiverError:
            return Settings()

    def reload_settings(self) -> None:
        self.settings = read_settings(self.sandbox, **self._flags)

    def report_to(self, report: Report) -> None:
        """From now on. Work that was prepared behind one progress display may be done behind another."""
        self.report = report

    def pipeline(self) -> Pipeline:
        from note_archiver.pipeline import Pipeline

        return Pipeline(self.sandbox, self.mover, self.state, lambda: self.settings, self._relay)

    def plan(self, scope: Scope, confirm: Confirm, *, output: Path | None = None, dry_run: bool = False) -> Planned:
        from note_archiver.planner import Planner

        self._planner = Planner(self.pipeline(), self.sandbox, self.settings, self.state, confirm, self.report)
        return self._planner.plan(scope, output or self.plan_path, dry_run=dry_run)

    def steering(self) -> Steering:
        """An editor of the plan, with the means to re-sort it. After `plan`, it goes on from what that studied."""
        from note_archiver.steering import Steering

        if self._planner and self._planner.drafter and self._planner.drafter.engine:
            return Steering(self.editor(), self.sandbox, self._planner.pipeline, self._planner.drafter)
        return Steering(self.editor(), self.sandbox, self.pipeline())

    def editor(self) -> PlanEditor:
        from note_archiver.index.store import Store
        from note_archiver.notes.survey import survey
        from note_archiver.plan.baseline import Baselines
        from note_archiver.plan.details import recall_details
        from note_archiver.plan.editor import PlanEditor

        found = survey(self.sandbox, self.settings, scan(self.sandbox, self.report))
        entries = recall_details(Store(self.sandbox, self.state))
        return PlanEditor(self.plan_path, self.sandbox, self._reader(), found, entries, Baselines(self.state))

    @cached_property
    def searcher(self) -> Searcher:
        """It stays warm, for searching as the user types."""
        from note_archiver.search.searcher import Searcher

        return Searcher(self.sandbox, self.state, lambda: self.settings, self._relay)

    def search(self, query: str, limit: int = 10, *, thorough: bool = False) -> Found:
        return self.searcher.search_once(query, limit, thorough=thorough)

    def related(self, path: str, limit: int = 10, *, thorough: bool = False) -> Found:
        return self.searcher.related_once(path, limit, thorough=thorough)

    def preview(self, plan: Path | None = None) -> Preview:
        self.mover.refuse_if_cut_short()
        return self.mover.preview_plan(plan or self.plan_path)

    def apply(self, preview: Preview, *, accept_unknown: bool = False) -> int:
        """Returns the number of the run."""
        run = self.mover.apply(preview, accept_unknown=accept_unknown)
        folder_state(self.root)  # the names that it is recognised by have changed
        self._tell_watcher(preview.changes)
        self._keep_lessons(preview.changes)
        return run.id

    def preview_undo(self, run: int | None = None) -> Preview | None:
        """Of this run, or else the latest. None if there is nothing to undo."""
        return self.mover.preview_undo(run)

    def undo(self, preview: Preview, *, accept_unknown: bool = False) -> None:
        self.mover.undo(preview, accept_unknown=accept_unknown)
        folder_state(self.root)

    def runs(self) -> list[Run]:
        """The oldest first."""
        return self._journal.runs()

    def origins(self, editor: PlanEditor) -> Origins:
        """Where the things in the archive came from."""
        from note_archiver.archiving.origins import Origins

        moves = [move for _, _, move in self._journal.moves()]
        return Origins(moves, editor.existing, editor.is_archive)

    def changes_of(self, number: int) -> Changes:
        run = next((run for run in self.runs() if run.id == number), None)
        if run is None:
            raise ArchiverError(f"There is no run {number}.")
        return self._journal.changes(run)

    def interruption(self) -> str | None:
        """What to tell the user if a run stopped part-way."""
        if not any(run.is_cut_short for run in self.runs()):
            return None
        return self.mover.interruption()

    def _reader(self) -> Reader:
        from note_archiver.index.notes import IndexedReader
        from note_archiver.index.store import Store

        return IndexedReader(self.sandbox, Store(self.sandbox, self.state), self.settings.candidate_encodings)

    def _relay(self, event: Event) -> None:
        """To whichever `report` is set by then."""
        self.report(event)

    def _keep_lessons(self, changes: Changes) -> None:
        from note_archiver.plan.lessons import keep_lessons

        if changes.plan:
            moves = {move.source: move.target for move in changes.moves if not move.is_attachment}
            with suppress(OSError):  # the run itself has succeeded
                keep_lessons(self.state, changes.plan.data, moves)

    def _tell_watcher(self, changes: Changes) -> None:
        """A watcher that is stopped must know these notes again, should the user take one back out."""
        from note_archiver.known_notes.register import KnownNotes
        from note_archiver.notes.note import is_note

        known = KnownNotes(self.state)
        if known.load():
            moves = [move for move in changes.moves if is_note(move.target) and not move.is_attachment]
            notes = self._reader().read([move.target for move in moves]).notes
            for move in moves:
                known.moved(move, notes.get(move.target))
            with suppress(OSError):  # the run itself has succeeded
                known.save()


def count_notes(folder: Path, report: Report = silent) -> tuple[int, int]:
    """How many are loose, and how many filed. It leaves no trace of the folder in the state."""
    from note_archiver.notes.survey import survey

    sandbox = Sandbox(folder)
    found = survey(sandbox, read_settings(sandbox), scan(sandbox, report))
    return len(found.loose), len(found.filed)


def forget_folder(folder: Path, *, history: bool = False) -> Reason:
    """Delete what is kept of a folder, even one that is gone. Returns what to tell the user."""
    from note_archiver import forgetting

    return forgetting.forget_folder(folder, history=history)
