"""What a folder's name and description say, so that even an empty one has something for notes to be like."""

import re

from note_archiver.notes.names import base
from note_archiver.notes.note import Note, digest_of
from note_archiver.sorting.text.subjects import subject_named

ORDERING_MARK = re.compile(r"^(?:\W|_|\d[\d.]*[\W_])+")  # 01 Projects, 🌱 Garden
WORD_JOINT = re.compile(r"[_-]+|(?<=[a-z])(?=[A-Z])")  # meat_dish, DesignPattern
LIST_SEPARATOR = re.compile(r"[,;，；、。]|\. | & | and ")


def prototype(folder: str, description: str = "") -> Note:
    """A stand-in note, made of the name, the description, and the cue words of the subject that has that name."""
    name = base(folder)
    subject = subject_named(folder)
    cues = subject.cues if subject else []
    same_script = " ".join(cue for cue in cues if cue.isascii() == name.isascii())
    other_script = " ".join(cue for cue in cues if cue.isascii() != name.isascii())
    # In a code block, the cues in another script cannot decide the note's language.
    text = f"# {name}\n\n{description} {same_script}\n```\n{other_script}\n```"
    return Note(f"{folder}/.md", text, digest_of(text))


def wordings(folder: str, description: str) -> list[str]:
    """The ways that a note might speak of the folder's subject. Any one of them is enough."""
    name = ORDERING_MARK.sub("", base(folder)) or base(folder)
    texts = [name, WORD_JOINT.sub(" ", name), *LIST_SEPARATOR.split(name), *LIST_SEPARATOR.split(description)]
    return list(dict.fromkeys(filter(None, map(str.strip, texts))))
