"""The user's own say, which outranks the engine's: rules, and moves that they corrected."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from note_archiver.notes.archives import in_named_archive
from note_archiver.notes.names import folded
from note_archiver.notes.note import Note
from note_archiver.plan.model import Entry
from note_archiver.reasons.sorting import Placed


@dataclass
class Corrections:
    """Notes by their present path."""

    rejected: dict[str, str] = field(default_factory=dict)  # the folder that the user took each one out of
    undone: set[str] = field(default_factory=set)  # went back with a whole plan, which says little about any one
    declined: dict[str, str] = field(default_factory=dict)  # the folder that each was left unticked under
    approved: set[str] = field(default_factory=set)  # lately put where they are by a plan that the user applied
    answered: set[str] = field(default_factory=set)  # put where they are by the user's own word in a plan
    descriptions: dict[str, str] = field(default_factory=dict)  # of folders, from the plans that were applied
    # Where a rule sends a loose note, or else the project that it names.
    directions: Callable[[Note], Entry | None] = field(default=lambda note: None, compare=False)

    @property
    def hand_filed(self) -> set[str]:
        return self.answered | self.rejected.keys()


def overruled(entry: Entry, note: Note, corrections: Corrections) -> Entry:
    """A rule, or the project that the note names, wins, unless the user has taken this very note back."""
    entry = corrections.directions(note) or entry
    if note.path in corrections.rejected:
        return replace(entry, ticked=False, sure=False, reason=Placed.MOVED_BACK(), by="rule")
    return replace(entry, sure=False) if note.path in corrections.undone else entry


def as_declined(entry: Entry, corrections: Corrections) -> Entry:
    """What the user saw and left unticked stays so, unless there is now a sure home for it elsewhere."""
    declined = corrections.declined.get(entry.path)
    if declined is None or not entry.ticked:
        return entry
    is_elsewhere = folded(entry.folder or "") != folded(declined)
    if is_elsewhere and (entry.sure or in_named_archive(declined)):  # not archiving a note says nothing of sorting it
        return entry
    return replace(entry, ticked=False, sure=False, reason=Placed.DECLINED())
