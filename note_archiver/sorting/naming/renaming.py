"""A name for a note whose own says nothing."""

import re
from dataclasses import replace

from note_archiver.notes.names import legal_name, says_nothing, suffix
from note_archiver.notes.note import Note
from note_archiver.notes.outline import plain
from note_archiver.plan.model import Entry
from note_archiver.sorting import tuning
from note_archiver.sorting.text.passages import passages
from note_archiver.sorting.text.words import FUNCTION_WORDS

CANNOT_END_A_NAME = f"{FUNCTION_WORDS['en']} a an at because but by from in on or so was when".split()
CLAUSE_END = re.compile(r"[,:] | - |[，：(（—]")
TIME_COLON = re.compile(r"(?<=\d):(?=\d)")


def renamed(entry: Entry, note: Note) -> Entry:
    """Propose the title, or failing that the opening words."""
    if not says_nothing(entry.path):
        return entry
    for name in (legal_name(entry.title), _opening_words(note.masked)):
        if name and not says_nothing(f"{name}.md"):
            return replace(entry, rename=name + suffix(entry.path))
    return entry


def _opening_words(text: str) -> str:
    """The first clause, or of a bare list the first few items."""
    pieces = [plain(piece) for piece in passages(text, 1)] or [""]
    if len(pieces[0].encode()) < tuning.SHORT_QUOTE_BYTES:
        opening = ", ".join(pieces[: tuning.LIST_ITEMS_IN_NAME])
    else:
        opening = CLAUSE_END.split(pieces[0])[0]
    words = legal_name(TIME_COLON.sub(".", opening), tuning.NAME_CHARACTERS).split()
    while words and words[-1].lower() in CANNOT_END_A_NAME:
        words.pop()
    return legal_name(" ".join(words))
