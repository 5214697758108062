"""`archive: false`, by which a note asks to be left alone. A doubtful pin counts, since it only keeps a note safe."""

import re

from note_archiver.notes.syntax.code import Markdown, Org
from note_archiver.notes.syntax.front_matter import read_properties, split_front_matter

FLAGS = re.VERBOSE | re.MULTILINE | re.IGNORECASE
FALSE = r"""["'“‘]? (?: false | no | off | never | nil | 0 | 否 ) (?! [\w-] | [./]\w )"""
FALSE_VALUE = re.compile(FALSE, FLAGS)
PROPERTY = re.compile(rf"""^ ["':]? archive ["']? [^\S\n]*+ [:：=] \s*+ {FALSE}""", FLAGS)
# These mean the same anywhere in a note.
FIELD = re.compile(
    rf"""
    (?: ^ [ \t]*+ \#\+ [ ]? archive [ \t]*+ [:：]                       # Org's keyword
      | ^ [ \t]*+ (?: : | \#\+property: [ ]++ ) archive \b :?           # Org's property
      | (?: ^ [ \t>*-]*+ | [\[(] ) archive \**+ ::                      # Dataview's and Logseq's field
      | (?: <!-- | %% ) \s*+ archive [ \t]*+ [:：]                      # a comment
    ) [^\S\n]*+ {FALSE}
    """,
    FLAGS,
)
# The lines above a note's prose. This finds front matter that is unclosed, unmarked, or below a title.
HEADER = re.compile(
    r"""
    (?: (?: [-+\#:%<{"\ \t—] .*+                # a rule, comment, title, drawer, list item or indented line
          | [\w-]++ (?: [ ][\w-]++ )? [ ]*+ [:：=] .*+
          | \r?
        ) (?: \n | \Z )
    )*+
    """,
    re.VERBOSE,
)


def is_pinned(text: str) -> bool:
    if "archive" not in text.lower():
        return False
    text = text.lstrip("\ufeff").lstrip()
    front, _ = split_front_matter(text)
    if PROPERTY.search(front) or _is_false(read_properties(front).get("archive")):
        return True
    if not PROPERTY.search(text) and not FIELD.search(text):
        return False
    header = HEADER.match(text)
    if header and PROPERTY.search(header[0]):
        return True
    return bool(FIELD.search(Org(Markdown(text).blanked).blanked))


def _is_false(value: object) -> bool:
    """Obsidian writes a list if the property has that type."""
    values = value if isinstance(value, list) else [value]
    return any(FALSE_VALUE.match(str(item)) for item in values)
