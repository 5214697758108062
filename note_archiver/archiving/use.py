"""Signs that an old note is still in use."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from note_archiver.archiving import statuses
from note_archiver.archiving.catalogue import Catalogue, Record
from note_archiver.archiving.selection import Selection
from note_archiver.moving.vault import Vault
from note_archiver.notes.config import app_settings
from note_archiver.notes.names import folded, lineage, parent
from note_archiver.notes.note import is_note
from note_archiver.notes.survey import Survey
from note_archiver.reasons import Reason
from note_archiver.reasons.archiving import Spared


class Use:
    def __init__(self, catalogue: Catalogue, survey: Survey, vault: Vault, days: int) -> None:
        """A change within `days` is recent."""
        self._catalogue = catalogue
        self._survey = survey
        self._vault = vault
        self._days = days

    def why_it_stays(self, records: Sequence[Record], leaving: Selection) -> Reason | None:
        """Of one note, or of all those of a project."""
        if any(map(statuses.is_active, records)):
            return Spared.ACTIVE()
        if any(statuses.is_pinned(record) or self._is_bookmarked(record.path) for record in records):
            return Spared.PINNED()
        own = {record.path for record in records}
        linkers = {linker for path in own for linker in self._links.users_of(path)} - own
        current = sorted(linker for linker in linkers if not self._is_retired(linker, leaving))
        self._catalogue.records(list(filter(is_note, current)))
        for linker in current:
            changed = self._catalogue.changed(linker)
            if changed is None or not changed.is_older_than(self._days):
                if changed is None or self._catalogue.patterns.ignores(linker):
                    return Spared.LINKED_UNNAMED()
                return Spared.LINKED(path=linker)
        return None

    def was_edited_lately(self, path: str) -> bool:
        changed = self._catalogue.changed(path)
        return changed is not None and not changed.is_copy and not changed.is_older_than(self._days)

    def _is_retired(self, path: str, leaving: Selection) -> bool:
        if path not in self._catalogue.listing.files or parent(path) in self._survey.archives:
            return True
        lines = (leaving.entries.get(line) for line in (path, *(f"{folder}/" for folder in lineage(parent(path)))))
        return any(line and line.ticked for line in lines)

    def _is_bookmarked(self, path: str) -> bool:
        return not self._bookmarks.isdisjoint(lineage(folded(path)))

    @cached_property
    def _links(self) -> Vault:
        self._vault.refresh(self._catalogue.report, self._catalogue.listing)
        return self._vault

    @cached_property
    def _bookmarks(self) -> set[str]:
        files = (app_settings(self._catalogue.sandbox, f".obsidian/{name}.json") for name in ("bookmarks", "starred"))
        return {folded(path) for file in files for path in _paths_in(file)}


def _paths_in(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        if isinstance(node.get("path"), str):
            yield node["path"]
        items = node.get("items")
        for item in items if isinstance(items, list) else ():
            yield from _paths_in(item)
