"""`plan --archive`: what is finished or stale, and where in the archive it goes."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from note_archiver.archiving import statuses
from note_archiver.archiving.archive_folder import ArchiveFolder, with_earlier_notes
from note_archiver.archiving.catalogue import Catalogue, Record
from note_archiver.archiving.obstacles import folder_obstacle
from note_archiver.archiving.projects import Projects
from note_archiver.archiving.returns import Returns
from note_archiver.archiving.selection import Selection
from note_archiver.archiving.use import Use
from note_archiver.moving.vault import Vault
from note_archiver.notes.names import lineage, parent
from note_archiver.notes.note import is_note
from note_archiver.notes.survey import Survey
from note_archiver.plan.model import Entry, Evidence
from note_archiver.reasons import Reason
from note_archiver.reasons.amounts import note_count
from note_archiver.reasons.archiving import AgeRemark, Retired, Spared
from note_archiver.rule import days_in

STALE_AFTER = "1y"
STALE_CONFIDENCE = 0.5


class Retiring:
    def __init__(
        self,
        catalogue: Catalogue,
        survey: Survey,
        projects: Projects,
        returns: Returns,
        vault: Vault,
        older_than: str,
    ) -> None:
        self._catalogue = catalogue
        self._survey = survey
        self._projects = projects
        self._returns = returns
        self._is_asked = bool(older_than)
        self._days = days_in(older_than or STALE_AFTER)
        self._use = Use(catalogue, survey, vault, self._days)
        self._archive = ArchiveFolder(catalogue.listing, survey)
        self._own = projects.own_notes(survey.folders)
        own_paths = {record.path for record in self._own.values()}
        self._notes = catalogue.records([path for path in (*survey.loose, *survey.filed) if path not in own_paths])

    def add_to(self, found: Selection) -> None:
        """What is `found` already, by the user's rules, is left as it is."""
        for folder, record in sorted(self._own.items()):
            self._if_finished(f"{folder}/", record, found)
        for path, record in self._notes.items():
            self._if_finished(path, record, found)

        wholes = self._projects.folders | {folder for folder, own in self._own.items() if statuses.has_status(own)}
        for folder in sorted(wholes):
            if wholes.isdisjoint(lineage(parent(folder))):
                self._if_stale_project(folder, found)
        for path, record in self._notes.items():
            if wholes.isdisjoint(lineage(parent(path))):  # a project goes whole or not at all
                self._if_stale(path, [record], found)
        found.remarks += self._remarks()

    def _if_finished(self, path: str, record: Record, found: Selection) -> None:
        evidence = statuses.why_finished(record)
        if evidence is None or path in found.entries or found.covers(path):
            return
        if statuses.is_pinned(record):
            found.add(Entry(path, reason=Spared.PINNED(), by="rule"), record)
            return
        obstacle = self._obstacle(path, record)
        entry = self._entry(path, evidence, obstacle or Retired.FINISHED(), ticked=obstacle is None, confidence=1)
        found.add(self._returns.respecting(entry, record.path), record)

    def _if_stale_project(self, folder: str, found: Selection) -> None:
        records = list(self._records_in(folder))
        if folder in self._own:
            records.append(self._own[folder])
        others = set(self._files_in[folder]).difference(record.path for record in records)
        if any(path.startswith(f"{folder}/") for path in self._catalogue.listing.unopened):
            return  # their ages are unknown
        if records and not any(map(self._use.was_edited_lately, others)):
            self._if_stale(f"{folder}/", records, found)

    def _if_stale(self, path: str, records: list[Record], found: Selection) -> None:
        if path in found.entries or found.covers(path):
            return
        dated = [(record.changed, record) for record in records if record.changed]
        if len(dated) < len(records):
            return
        changed, latest = max(dated, key=lambda pair: pair[0].day)
        if not changed.is_older_than(self._days):
            return
        is_reference = not path.endswith("/") and statuses.is_reference(latest)
        can_date = path.endswith("/") or self._survey.is_loose(path) or statuses.is_of_its_time(latest)
        if not self._is_asked and (is_reference or not can_date):
            return
        if reason := self._use.why_it_stays(records, found):
            found.add(Entry(path, reason=reason, by="rule"), latest)
            return
        obstacle = Retired.REFERENCE() if is_reference else self._obstacle(path, latest)
        if self._returns.was_archived(path):
            obstacle = Retired.BROUGHT_BACK()
        evidence = Evidence.of_date(latest.path, changed)
        ticked = self._is_asked and obstacle is None
        entry = self._entry(path, evidence, obstacle or Retired.STALE(), ticked=ticked, confidence=STALE_CONFIDENCE)
        if ticked and path.endswith("/"):  # its finished notes go with it
            for inside in [other for other in found.entries if other.startswith(path)]:
                del found.entries[inside]
        found.add(entry, latest)

    def _entry(self, path: str, evidence: Evidence, reason: Reason, *, ticked: bool, confidence: float) -> Entry:
        place = self._archive.place_for(parent(path.rstrip("/")))
        folder = with_earlier_notes(path, place, self._catalogue.listing)
        return Entry(path, folder, ticked, confidence=confidence, reason=reason, by="rule", evidence=(evidence,))

    def _obstacle(self, path: str, witness: Record) -> Reason | None:
        if not path.endswith("/"):
            return None
        return folder_obstacle(self._files_in[path.rstrip("/")], witness.path, self._catalogue)

    def _records_in(self, folder: str) -> Iterator[Record]:
        yield from self._catalogue.records(list(filter(is_note, self._files_in[folder]))).values()

    @cached_property
    def _files_in(self) -> dict[str, list[str]]:
        """At any depth."""
        found = defaultdict(list)
        for path in self._catalogue.listing.files:
            for folder in lineage(parent(path)):
                found[folder].append(path)
        return found

    def _remarks(self) -> list[Reason]:
        dates = [record.changed for record in (*self._notes.values(), *self._own.values())]
        unknown = dates.count(None)
        copied = sum(1 for each in dates if each and each.is_copy and not each.is_older_than(self._days))
        if unknown or copied > len(dates) / 2:
            return [AgeRemark.UNKNOWN(notes=note_count(unknown + copied))]
        return []
