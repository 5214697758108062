"""Lines for a plan that rest on properties and dates, and not on the engine."""

from dataclasses import dataclass, field, replace

from note_archiver.archiving.catalogue import Record
from note_archiver.notes.names import lineage, parent
from note_archiver.plan.model import Entry, Folder, Known, Plan
from note_archiver.reasons import Reason


@dataclass
class Selection:
    entries: dict[str, Entry] = field(default_factory=dict)  # by path; a folder's ends in a slash
    witnesses: dict[str, Record] = field(default_factory=dict)  # the notes that the entries' evidence names
    remarks: list[Reason] = field(default_factory=list)

    def add(self, entry: Entry, witness: Record) -> None:
        self.entries[entry.path] = entry
        self.witnesses[witness.path] = witness

    def covers(self, path: str) -> bool:
        """Whether a folder above this path has a line."""
        above = (self.entries.get(f"{folder}/") for folder in lineage(parent(path.rstrip("/"))))
        return any(entry and entry.folder is not None for entry in above)

    def add_to(self, plan: Plan) -> None:
        """A note that has a line of the engine's keeps its title and quote."""
        covered = list(filter(self.covers, plan.entries)) if self.entries else []
        for path in covered:
            del plan.entries[path]
        for path, entry in self.entries.items():
            sorted_as = plan.entries.get(path, entry)
            plan.entries[path] = replace(entry, title=sorted_as.title, quote=sorted_as.quote)
            plan.others.pop(path, None)
            if entry.folder is not None:
                plan.folders.setdefault(entry.folder, Folder())
        plan.remarks += self.remarks
        plan.known |= self.known()

    def known(self) -> dict[str, Known]:
        evidence = [each for entry in self.entries.values() for each in entry.evidence]
        dated = {each.path for each in evidence if each.day}
        return {
            path: Known(record.facts, record.changed if path in dated else None)
            for path, record in self.witnesses.items()
        }
