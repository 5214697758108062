"""All that is decided by properties and dates, for one look at a folder. Plans, the watcher and tools call this."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from note_archiver.archiving.catalogue import Catalogue, Record
from note_archiver.archiving.export_ids import drop_export_ids
from note_archiver.archiving.obstacles import folder_obstacle
from note_archiver.archiving.projects import PROJECT_KEYS, Projects
from note_archiver.archiving.retiring import Retiring
from note_archiver.archiving.returns import Returns
from note_archiver.archiving.rulebook import Rulebook
from note_archiver.archiving.selection import Selection
from note_archiver.moving.journal import Journal
from note_archiver.moving.vault import Vault
from note_archiver.notes.facts import Facts
from note_archiver.notes.names import parent
from note_archiver.notes.note import Note, is_note
from note_archiver.notes.survey import Survey
from note_archiver.plan.model import Entry, Plan
from note_archiver.rule import Rule


class Selector:
    def __init__(
        self, catalogue: Catalogue, survey: Survey, rules: Sequence[Rule], journal: Journal, vault: Vault
    ) -> None:
        self.catalogue = catalogue
        self._survey = survey
        self._rules = rules
        self._vault = vault
        self._projects = Projects(catalogue, survey)
        self._returns = Returns(journal, catalogue.listing, survey)
        self._loose: dict[str, Record] = {}
        self._directed = Selection()
        self._planned: dict[tuple[bool, str], Selection] = {}
        self.reaches_filed = any(rule.within for rule in rules)

    def add_to(self, plan: Plan) -> None:
        """Complete the engine's draft. It is quick the second time, as after each step in the TUI."""
        scope = plan.scope
        asked = (scope.archive, scope.older_than)
        if asked not in self._planned:
            self._planned[asked] = self.to_archive(scope.older_than) if scope.archive else self.for_filed()
        self._planned[asked].add_to(plan)
        plan.known |= self._directed.known()
        plan.remarks += self._own_rulebook.remarks(self._loose.values(), of_filed=False)
        if scope.rename:
            drop_export_ids(plan, self.catalogue, self._survey)

    def for_loose(self, note: Note) -> Entry | None:
        """Where a rule sends this note, or else the project that it names."""
        if note.path not in self._loose:
            needs_facts = any(rule.property or rule.older_than or "{" in rule.folder for rule in self._rules)
            facts = Facts.of(note) if needs_facts or self._may_name_project(note) else Facts()
            record = Record(note.path, facts, self.catalogue, note)
            self._loose[note.path] = record
            if entry := self._own_rulebook.entry_for(record, is_loose=True) or self._projects.entry_for(record):
                self._directed.add(entry, record)
        return self._directed.entries.get(note.path)

    def for_filed(self, rules: Sequence[Rule] | None = None) -> Selection:
        """The filed notes and whole folders that rules with `within` move: the user's own, or else these."""
        rules = self._rules if rules is None else rules
        found = Selection()
        if not any(rule.within for rule in rules):
            return found
        rulebook = self._rulebook(rules)
        survey = self._survey
        folders = [folder for folder in (*survey.folders, *sorted(survey.archives)) if rulebook.reaches(parent(folder))]
        own = self._projects.own_notes(folders)
        for folder, record in sorted(own.items()):
            self._add_ruled(f"{folder}/", record, rulebook, found)

        reached = set(filter(rulebook.reaches, self.catalogue.listing.folders))
        archived = [path for path in self.catalogue.listing.files if parent(path) in survey.archives and is_note(path)]
        own_paths = {record.path for record in own.values()}
        paths = [path for path in (*survey.filed, *archived) if parent(path) in reached and path not in own_paths]
        records = self.catalogue.records(paths)
        for path, record in records.items():
            self._add_ruled(path, record, rulebook, found)
        found.remarks += rulebook.remarks([*own.values(), *records.values()], of_filed=True)
        return found

    def to_archive(self, older_than: str = "") -> Selection:
        """What is finished or stale. The user's rules for filed notes come first."""
        found = self.for_filed()
        Retiring(self.catalogue, self._survey, self._projects, self._returns, self._vault, older_than).add_to(found)
        return found

    def _add_ruled(self, path: str, record: Record, rulebook: Rulebook, found: Selection) -> None:
        if record.facts.must_stay or record.facts.is_empty or found.covers(path):
            return
        entry = rulebook.entry_for(record, path)
        if entry is None:
            return
        if path.endswith("/") and entry.ticked:
            files = [file for file in self.catalogue.listing.files if file.startswith(path)]
            if obstacle := folder_obstacle(files, record.path, self.catalogue):
                entry = replace(entry, ticked=False, sure=False, reason=obstacle)
        found.add(self._returns.respecting(entry, record.path), record)

    @cached_property
    def _own_rulebook(self) -> Rulebook:
        return self._rulebook(self._rules)

    def _rulebook(self, rules: Sequence[Rule]) -> Rulebook:
        return Rulebook(rules, self.catalogue.listing, self._survey)

    def _may_name_project(self, note: Note) -> bool:
        """At little cost, since it is asked of every loose note."""
        if not self._survey.folders:
            return False
        if self._projects.folders and ("[[" in note.text or ".md" in note.text):
            return True
        top = note.text[:3000].lower()
        return any(f"{key}:" in top or f"{key}：" in top or f"{key} =" in top for key in PROJECT_KEYS)
