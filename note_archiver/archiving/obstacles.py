"""What keeps a whole folder from being ticked."""

from collections.abc import Collection

from note_archiver.archiving import statuses
from note_archiver.archiving.catalogue import Catalogue
from note_archiver.notes.note import is_note
from note_archiver.reasons import Reason
from note_archiver.reasons.archiving import Retired


def folder_obstacle(files: Collection[str], witness: str, catalogue: Catalogue) -> Reason | None:
    """`files` are all that are in it, and `witness` is the note that asks for the move."""
    if any(map(catalogue.patterns.ignores, files)):
        return Retired.HOLDS_IGNORED()
    for path, record in catalogue.records(list(filter(is_note, files))).items():
        if record.facts.must_stay or (path != witness and statuses.is_active(record)):
            return Retired.HOLDS_PINNED()
    return None
