"""Notes that others are filed under by a link, as in `categories: "[[Books]]"`. Such a note is an index."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import blake2b

from note_archiver.notes.names import base, folded, stem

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


def hubs(notes: Mapping[str, Sequence[str]]) -> set[str]:
    """`notes` has the `categories` of each path."""
    members = Counter(name for names in notes.values() for name in names)
    names = {name for name, count in members.items() if count >= MIN_MEMBERS}
    return {path for path in notes if _hashed(folded(stem(path))) in names} if names else set()


def categories(text: str) -> list[str]:
    """As hashes of their names, since they are stored."""
    head = text[:HEAD]
    if "[[" not in head:
        return []
    targets = (target for value in CATEGORY_FIELD.findall(f"\n{head}") for target in LINK_TARGET.findall(value))
    return sorted({_hashed(folded(base(target.strip())).removesuffix(".md")) for target in targets})


def _hashed(name: str) -> str:
    return blake2b(name.encode(errors="replace"), digest_size=8).hexdigest()
