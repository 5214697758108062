"""`--rename` for Notion's pages, whose names end in an id. They lose it even where they stay."""

from dataclasses import replace

from note_archiver.archiving.catalogue import Catalogue
from note_archiver.notes.names import join, lineage, parent, stem
from note_archiver.notes.note import is_note
from note_archiver.notes.survey import Survey
from note_archiver.plan.model import Entry, Evidence, Folder, Plan
from note_archiver.reasons.archiving import Directed
from note_archiver.sorting.naming.export_ids import without_export_id


def drop_export_ids(plan: Plan, catalogue: Catalogue, survey: Survey) -> None:
    """Of the loose notes and their subpages, and with `--all` of the filed ones too."""
    pages = {*survey.loose, *survey.filed} if plan.scope.everything else set(survey.loose)
    homes = {join(parent(path), stem(path)) for path in pages if without_export_id(path)}
    subpages = [path for path in catalogue.listing.files if is_note(path) and homes.intersection(lineage(path))]
    names = {path: name for path in sorted({*pages, *subpages}) if (name := without_export_id(path))}
    for path, record in catalogue.records(names).items():
        if record.facts.must_stay:
            continue
        name = names[path]
        entry = plan.entries.get(path, Entry(path))
        if entry.is_a_lead:
            plan.entries[path] = replace(entry, rename=name)
            continue
        evidence = (Evidence(path, "rule", ""),)
        in_place = Entry(path, parent(path), ticked=True, confidence=1, by="rule", evidence=evidence)
        plan.entries[path] = replace(in_place, rename=name, reason=Directed.EXPORT_ID())
        plan.folders.setdefault(parent(path), Folder())
        plan.others.pop(path, None)
