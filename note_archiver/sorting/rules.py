"""The user's own say, which outranks the engine's: rules, and moves that they corrected."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from unicodedata import normalize

from note_archiver.notes.names import base, folded, stem
from note_archiver.notes.note import Note
from note_archiver.plan.model import Entry
from note_archiver.reasons.sorting import Placed
from note_archiver.settings import Rule


@dataclass
class Corrections:
    """Notes by their present path."""

    rejected: dict[str, str] = field(default_factory=dict)  # the folder that the user took each one out of
    undone: set[str] = field(default_factory=set)  # went back with a whole plan, which says little about any one
    declined: dict[str, str] = field(default_factory=dict)  # the folder that each was left unticked under
    approved: set[str] = field(default_factory=set)  # lately put where they are by a plan that the user applied
    answered: set[str] = field(default_factory=set)  # put where they are by the user's own word in a plan
    descriptions: dict[str, str] = field(default_factory=dict)  # of folders, from the plans that were applied

    @property
    def hand_filed(self) -> set[str]:
        return self.answered | self.rejected.keys()


def overruled(entry: Entry, note: Note, rules: Sequence[Rule], corrections: Corrections) -> Entry:
    """The first rule that the note meets wins, unless the user has taken this very note back."""
    rule = next((rule for rule in rules if _meets(note, rule)), None)
    if rule:
        folder = rule.folder.replace("\\", "/").strip("/")
        entry = Entry(note.path, folder, ticked=True, sure=True, confidence=1.0, reason=Placed.RULE(), by="rule")
    if note.path in corrections.rejected:
        return replace(entry, ticked=False, sure=False, reason=Placed.MOVED_BACK(), by="rule")
    return replace(entry, sure=False) if note.path in corrections.undone else entry


def as_declined(entry: Entry, corrections: Corrections) -> Entry:
    """What the user saw and left unticked stays so, unless there is now a sure home for it elsewhere."""
    declined = corrections.declined.get(entry.path)
    if declined is None or not entry.ticked:
        return entry
    if entry.sure and folded(entry.folder or "") != folded(declined):
        return entry
    return replace(entry, ticked=False, sure=False, reason=Placed.DECLINED())


def _meets(note: Note, rule: Rule) -> bool:
    """Whether the note meets every condition that the rule gives."""
    if rule.name and not _has_name(note, rule.name):
        return False
    if rule.text and not _has_text(note, rule.text):
        return False
    return not rule.tag or _has_tag(note, rule.tag)


def _has_name(note: Note, pattern: str) -> bool:
    return any(fnmatchcase(folded(name), folded(pattern)) for name in (base(note.path), stem(note.path)))


def _has_text(note: Note, pattern: str) -> bool:
    plain_brackets = folded(pattern).replace("[", "[[]")
    return fnmatchcase(folded(note.text), f"*{plain_brackets}*")


def _has_tag(note: Note, typed: str) -> bool:
    """The tag, or one nested under it."""
    wanted = folded(normalize("NFKC", typed)).strip("#. ")
    return not wanted or any(f"{folded(tag)}/".startswith(f"{wanted}/") for tag in note.outline().tags)
