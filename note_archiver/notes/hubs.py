"""Notes that others are filed under by a link, as in `categories: "[[Books]]"`. Such a note is an index."""

import re
from collections import Counter
from collections.abc import Mapping

from note_archiver.notes.names import base, folded, stem
from note_archiver.notes.note import Note

MIN_MEMBERS = 3
HEAD = 2000  # characters; a note names its category at its top
CATEGORY_FIELD = re.compile(
    r"""
    \n(?:categor(?:y|ies)|up|parents?|mocs?|topics?|type|分类|类别|上级)[:：]   # a property, or Dataview's `up::`
    (.*(?:\n[ \t-].*)*)                                                    # its value, or a list of them
    """,
    re.VERBOSE | re.IGNORECASE,
)
LINK_TARGET = re.compile(r"\[\[([^\[\]|#\n]+)")


def hubs(notes: Mapping[str, Note]) -> set[str]:
    members = Counter(name for note in notes.values() for name in _categories(note.text[:HEAD]))
    names = {name for name, count in members.items() if count >= MIN_MEMBERS}
    return {path for path in notes if folded(stem(path)) in names} if names else set()


def _categories(text: str) -> set[str]:
    if "[[" not in text:
        return set()
    targets = (target for value in CATEGORY_FIELD.findall(f"\n{text}") for target in LINK_TARGET.findall(value))
    return {folded(base(target.strip())).removesuffix(".md") for target in targets}
