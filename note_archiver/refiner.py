"""From a plan that the user has edited to one that is sorted around their decisions.

`plan --refine` and every step in the TUI go through here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from note_archiver.errors import ArchiverError
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.survey import Survey
from note_archiver.pipeline import Pipeline
from note_archiver.plan.baseline import Baseline
from note_archiver.plan.decisions import Spellings, decisions_in
from note_archiver.plan.document import Document
from note_archiver.plan.evidence import folder_problem
from note_archiver.plan.model import Entry
from note_archiver.plan.revision import Edited
from note_archiver.plan.scheme import Scheme

if TYPE_CHECKING:
    from note_archiver.sorting.draft import Drafter


@dataclass(frozen=True)
class Refiner:
    sandbox: Sandbox
    survey: Survey
    spellings: Spellings

    @classmethod
    def of(cls, sandbox: Sandbox, pipeline: Pipeline) -> "Refiner":
        listing = pipeline.listing
        movable = [*listing.files, *(f"{folder}/" for folder in listing.folders)]
        return cls(sandbox, pipeline.survey, Spellings(movable, listing.folders))

    def read(self, document: Document, baseline: Baseline) -> Edited:
        for section in document.sections:
            folder = section.plain_folder
            if folder and folder not in baseline.headings and (problem := folder_problem(folder, self.sandbox)):
                raise ArchiverError(f"Fix the plan first. Line {section.line}: {problem}.")
        return Edited(document, baseline, decisions_in(document, baseline, self.spellings), self.spellings)

    def scheme(self, edited: Edited, given: Scheme) -> Scheme:
        """What the plan says, and then what is `given` by flags, settings and earlier plans."""
        decided = edited.decisions.scheme(is_closed=given.is_closed or edited.baseline.is_closed)
        # A line may send a note to the archive or the journal, but no other note follows it there.
        receiving = {folder for folder in decided.folders if folder in given.named or self._receives(folder, edited)}
        named = {folder: words for folder, words in decided.named.items() if folder in receiving}
        for folder, words in given.named.items():
            named[folder] = words or named.get(folder, "")
        answers = {path: folder if folder in receiving else None for path, folder in decided.answers.items()}
        proposals = {path: proposal for path, proposal in decided.proposals.items() if proposal.folder in receiving}
        return replace(decided, named=named, answers=answers, proposals=proposals)

    def completed(self, drafter: "Drafter", edited: Edited, scheme: Scheme) -> Scheme:
        """With proposals for the notes that came after the plan, and for those whose folder has left it."""
        unplaced = edited.decisions.unplaced
        known = edited.baseline.seen | edited.baseline.lines.keys() | unplaced
        return drafter.completed(scheme, unplaced=unplaced, known=known)

    def decided(self, edited: Edited) -> Mapping[str, Entry]:
        """An entry for each of the user's lines whose file is there."""
        return {
            path: Entry(path, folder, item.ticked, confidence=1, rename=item.rename, by="user")
            for path, (folder, item) in edited.decisions.lines.items()
            if path in self.spellings
        }

    def _receives(self, folder: str, edited: Edited) -> bool:
        was_given = edited.baseline.is_closed and folder in edited.baseline.headings
        return was_given or (self.survey.may_receive(folder) and not self.survey.is_archived(folder))
