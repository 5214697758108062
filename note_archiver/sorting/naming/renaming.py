"""A name for a note whose own says nothing."""

import re
from dataclasses import replace

from note_archiver.notes.names import legal_name, says_nothing, suffix
from note_archiver.notes.note import Note
from note_archiver.notes.outline import plain
from note_archiver.plan.model import Entry
from note_archiver.sorting.text.passages import passages
from note_archiver.sorting.text.words import FUNCTION_WORDS

LOOSE_ENDS = {
    *FUNCTION_WORDS["en"].split(),
    "a",
    "an",
    "at",
    "because",
    "but",
    "by",
    "from",
    "in",
    "on",
    "or",
    "so",
    "was",
    "when",
}
CLAUSE_END = re.compile(r"[,:] | - |[，：(（—]")
SHORTEST, LONGEST = 8, 50  # bytes; characters


def renamed(entry: Entry, note: Note) -> Entry:
    """Propose the title, or failing that the opening words."""
    if not says_nothing(entry.path):
        return entry
    names = (legal_name(entry.title), _opening_words(note.masked))
    name = next((name for name in names if name and not says_nothing(f"{name}.md")), None)
    return replace(entry, rename=name and name + suffix(entry.path))


def _opening_words(text: str) -> str:
    """The first clause, or of a bare list the first few items."""
    pieces = [plain(piece) for piece in passages(text, 1)] or [""]
    opening = CLAUSE_END.split(pieces[0])[0]
    if len(pieces[0].encode()) < SHORTEST:
        opening = ", ".join(pieces[:3])
    words = legal_name(re.sub(r"(?<=\d):(?=\d)", ".", opening), LONGEST).split()
    while words and words[-1].lower() in LOOSE_ENDS:
        words.pop()
    return legal_name(" ".join(words))
