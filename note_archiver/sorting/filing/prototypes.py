"""A stand-in note for a folder, so that even an empty one has something for notes to be like."""

from note_archiver.notes.names import base
from note_archiver.notes.note import Note, digest_of
from note_archiver.sorting.text.subjects import subject_named


def prototype(folder: str) -> Note:
    """Made of the folder's name, and the cue words of the subject that has that name."""
    name = base(folder)
    subject = subject_named(folder)
    cues = subject.cues if subject else []
    same_script = " ".join(cue for cue in cues if cue.isascii() == name.isascii())
    other_script = " ".join(cue for cue in cues if cue.isascii() != name.isascii())
    # In a code block, the cues in another script cannot decide the note's language.
    text = f"# {name}\n\n{same_script}\n```\n{other_script}\n```"
    return Note(f"{folder}/.md", text, digest_of(text))
