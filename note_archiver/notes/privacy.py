"""Which notes are off limits: to sorting, and to a model. Nothing else decides that."""

import re
from collections.abc import Collection
from functools import lru_cache

from note_archiver.notes.diaries import is_date_name, is_diary_folder
from note_archiver.notes.ignoring import IgnorePatterns
from note_archiver.notes.names import PLAN_STAMP, folded, lineage, parent, stem
from note_archiver.notes.note import Note, is_note
from note_archiver.notes.outline import is_pinned
from note_archiver.notes.secrets import is_password_folder, name_holds_secret
from note_archiver.reasons import Reason
from note_archiver.reasons.contents import Unsorted

PROPERTIES_REACH = 2000  # characters from the top of a note
DIARY_TITLE = re.compile(
    r"""
    (?<![a-z]) (?: diary | diaries | tagebuch ) (?![a-z]) | 日[记記](?![账帳賬]) | [周週][记記](?![录錄])
  | (?: ^ | [\d:_-][ ]? | \b(?:my|dear|daily|personal|private|dream|gratitude|therapy|travel|bullet)[ _-] )
    (?: journal | morning[ _-]pages | daily[ _-]note )
    (?: [ _-]? (?:entry|for|from|day|week)\b | [ _-]*\d | [ ]*[:：,，(（–—] | [ ]-[ ]    # but not Journal Club
      | [ _-] (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ _-]\d
      | [ ] (?:mon|tues|wednes|thurs|fri|satur|sun)day )
    """,
    re.VERBOSE,
)
DIARY_OPENING = re.compile(
    r"""
    \W* (?: dear[ ](?:diary|journal) | liebes[ ]tagebuch | [亲親][爱愛]的日[记記]
          | 日[记記][\W\d] )    # but not 日记本
    """,
    re.VERBOSE,
)
KIND_PROPERTY = re.compile(
    r"""
    ^ [#+:\- ]{0,4}    # as YAML, Org and Logseq write it
    (?: type | kind | (?:note|file)[_ -]?(?:type|class) | class | cssclass(?:es)? | template | layout
      | (?:file)?tags | category | [类類]型 | 分[类類] | [标標][签籤] )
    [:：]+ ( .* (?: \n[ ]*-[ ].* )* )    # its value, or a list of them
    """,
    re.MULTILINE | re.VERBOSE,
)
DIARY_PROPERTY = re.compile(
    r"""
    ^ (?: (?: mood | 心情 | journal[_-](?:date|start-date) ) [:：]
        | (?:journal|diary) ::? [ ]* (?:true|yes|daily|personal)\b )
    """,
    re.MULTILINE | re.VERBOSE,
)


def why_not_sorted(note: Note) -> Reason | None:
    if not note.text.strip():
        return Unsorted.EMPTY()
    if is_pinned(note.unbroken or note.text):
        return Unsorted.PINNED()
    if PLAN_STAMP.search(note.text[-200:]):
        return Unsorted.PLAN()
    return None


def is_private(note: Note) -> bool:
    """Whether a model must learn nothing of this note, not even that it exists. Ignored notes are never read."""
    return is_private_path(note.path) or is_pinned(note.unbroken or note.text) or _reads_as_diary(note)


def is_private_path(path: str) -> bool:
    name = stem(path)
    return _holds_private_notes(parent(path)) or _names_diary(name) or name_holds_secret(name)


def is_private_folder(folder: str) -> bool:
    """By its own name, or that of any folder above it."""
    return any(is_diary_folder(name) or name_holds_secret(name) for name in folder.split("/"))


def folders_of_private_notes(
    files: Collection[str], private: Collection[str], visible: Collection[str], ignored: IgnorePatterns
) -> set[str]:
    """The folders on disk that hold private notes and no others. Their names tell what those notes are about.

    `private` and `visible` are the notes that were read. The other `files` are judged by their paths.
    """
    with_visible = {folder for path in visible for folder in lineage(parent(path))}
    with_private = set()
    for path in files:
        if parent(path) in with_visible or parent(path) in with_private or not is_note(path):
            continue
        if path in private or ignored.ignores(path) or is_private_path(path):
            with_private.update(lineage(parent(path)))
    return with_private - with_visible


def is_named_from(name: str, private: Collection[Note], visible: Collection[Note]) -> bool:
    """Whether the name of a new folder for all these notes may come from the private ones alone."""
    if len(private) >= len(visible):
        return True
    private_text = _all_text(private)
    visible_text = _all_text(visible)
    stems = [word.removesuffix("s")[:6] for word in re.findall(r"\w+", folded(name)) if word != "and"]
    return any(word in private_text and word not in visible_text for word in stems)


@lru_cache(maxsize=4096)
def _holds_private_notes(folder: str) -> bool:
    return is_private_folder(folder) or is_password_folder(folder)


def _all_text(notes: Collection[Note]) -> str:
    return folded("\n".join(f"{stem(note.path)}\n{note.masked}" for note in notes))


def _names_diary(name: str) -> bool:
    return is_date_name(name) or is_diary_folder(name) or bool(DIARY_TITLE.search(folded(name)))


def _reads_as_diary(note: Note) -> bool:
    """By its title, first heading, opening words, tags or properties."""
    outline = note.outline()
    if any(map(_names_diary, [outline.title, *outline.headings[:1]])):
        return True
    first_line = outline.prose.strip().partition("\n")[0][:80]
    if DIARY_OPENING.match(folded(first_line)) or (len(first_line) <= 12 and is_diary_folder(first_line)):
        return True
    top = folded(note.text[:PROPERTIES_REACH])
    labels = [*outline.tags, *KIND_PROPERTY.findall(top)]
    words = [word for label in labels for word in re.split(r"[/:,，#\n]", label)]
    return any(map(is_diary_folder, words)) or bool(DIARY_PROPERTY.search(top))
