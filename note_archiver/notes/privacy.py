"""Which notes are off limits."""

from note_archiver.notes.names import PLAN_STAMP
from note_archiver.notes.note import Note
from note_archiver.notes.outline import is_pinned
from note_archiver.reasons import Reason
from note_archiver.reasons.contents import Unsorted


def why_not_sorted(note: Note) -> Reason | None:
    if not note.text.strip():
        return Unsorted.EMPTY()
    if is_pinned(note.text):
        return Unsorted.PINNED()
    return Unsorted.PLAN() if PLAN_STAMP.search(note.text[-200:]) else None
