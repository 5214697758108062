"""Re-sorting the plan after each step that the user takes in the TUI.

The editor saves a step at once. `Steering` then works out what follows from it, in any thread, and gives a
`Revision` that `PlanEditor.take` writes, unless the user has gone on meanwhile.
"""

import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from note_archiver.errors import ArchiverError
from note_archiver.notes.names import lineage
from note_archiver.notes.sandbox import Sandbox
from note_archiver.pipeline import Pipeline
from note_archiver.plan.document import Document
from note_archiver.plan.editor import PlanEditor
from note_archiver.plan.evidence import check
from note_archiver.plan.model import Plan, Scope
from note_archiver.plan.permissions import mode_for
from note_archiver.plan.scheme import Scheme
from note_archiver.plan.sections import without_folders
from note_archiver.plan.versions import Revision, composed, differences
from note_archiver.refiner import Refiner

if TYPE_CHECKING:
    from note_archiver.sorting.draft import Drafter
    from note_archiver.sorting.topics.reshaping import Reshaper

QUESTIONS = 12


class Steering:
    def __init__(
        self, editor: PlanEditor, sandbox: Sandbox, pipeline: Pipeline, drafter: "Drafter | None" = None
    ) -> None:
        """With the `drafter` that made the plan, nothing need be studied again."""
        self.editor = editor
        self._sandbox = sandbox
        self._pipeline = pipeline
        self._drafter = drafter
        self._refiner: Refiner | None = None
        self._quoted: set[str] = set()
        self._private_mode: int | None = None
        self._lock = threading.Lock()

    def resort(self) -> Revision:
        """Sort the undecided notes around the plan as it stands. The first call may have to study every note."""
        return self._revise()

    def dissolve(self, folder: str) -> Revision:
        """Take a new folder and its subfolders out of the plan, and send their notes to the others."""
        if folder in self.editor.existing:
            raise ArchiverError(f"{folder} is on disk, so it cannot be dissolved. Untick or move its notes.")
        return self._revise(dropping=lambda name: folder in lineage(name))

    def use_only(self, typed: Sequence[str]) -> Revision:
        """As `--into`: only these folders stay, with those on disk and those that the user has put a note in."""
        return self._revise(into=typed)

    def split(self, folder: str) -> Revision:
        return self._revise(lambda reshaper: reshaper.split(folder), f"No separate topics were found in {folder}.")

    def more_folders(self) -> Revision:
        return self._revise(lambda reshaper: reshaper.more(), "No folder has separate topics in it.")

    def fewer_folders(self) -> Revision:
        return self._revise(lambda reshaper: reshaper.fewer(), "No proposed folder is left to merge.")

    def _revise(
        self,
        reshape: "Callable[[Reshaper], Scheme | None] | None" = None,
        refusal: str = "",
        *,
        dropping: Callable[[str], bool] | None = None,
        into: Sequence[str] = (),
    ) -> Revision:
        with self._lock:
            before = self.editor.state
            refiner = self._prepared()
            edited = refiner.read(before.document, before.baseline)
            given = self._pipeline.scheme(into) if into else Scheme()
            if into:
                kept = {*given.named, *self.editor.existing}
                kept |= {folder for folder, item in edited.decisions.lines.values() if item.ticked}
                dropping = lambda name: name not in kept  # noqa: E731
            if dropping:
                sections, paths = without_folders(before.document.sections, dropping, before.baseline.prose)
                edited = refiner.read(Document(sections), before.baseline)
                edited.decisions.unplaced |= set(map(edited.spellings.note, paths))
            if into:
                edited.decisions.proposals.clear()

            scheme = refiner.scheme(edited, given)
            drafter = self._drafter_for(scheme, before.baseline.continued(Scope()))
            scheme = refiner.completed(drafter, edited, scheme)
            if reshape:
                reshaped = reshape(drafter.engine.reshaper(scheme)) if drafter.engine else None
                if reshaped is None:
                    raise ArchiverError(refusal)
                scheme = drafter.allowed(reshaped, scheme)
            plan = drafter.plan(scheme, QUESTIONS, refiner.decided(edited))
            check(plan, self._sandbox, self._pipeline.reading.notes, self._pipeline.survey.loose)

            after = composed(plan, edited, has_edits=True)
            changes = differences(before.document, after.document, edited.decisions.lines)
            return Revision(before, after, changes, self._mode(plan), is_own_step=bool(reshape or dropping))

    def _mode(self, plan: Plan) -> int | None:
        """A plan that comes to quote a private note becomes private. Only the newly quoted notes are looked at."""
        new = {path: entry for path, entry in plan.entries.items() if entry.folder and path not in self._quoted}
        self._quoted |= new.keys()
        self._private_mode = self._private_mode or mode_for(Plan(new), self._sandbox.root, self.editor.file)
        return self._private_mode

    def _prepared(self) -> Refiner:
        if self._refiner is None:
            if self._drafter is None:
                self._pipeline.list_files(everything=self.editor.state.baseline.everything)
                self._pipeline.read_notes()
            self._refiner = Refiner.of(self._sandbox, self._pipeline)
        return self._refiner

    def _drafter_for(self, scheme: Scheme, scope: Scope) -> "Drafter":
        if self._drafter is None or not self._drafter.can_read(scheme):
            self._drafter = self._pipeline.drafter(scope, scheme)
        return self._drafter
