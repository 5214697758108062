"""The net for forms of link that nothing else here knows. What it catches is never edited."""

import re
from collections.abc import Iterator

from note_archiver.notes.absolute_paths import ON_DISK
from note_archiver.notes.names import TEXT_SUFFIXES, suffix
from note_archiver.notes.syntax.html_links import LABEL_ATTRIBUTES
from note_archiver.notes.syntax.link import Link, captured, looks_like_file, path_link
from note_archiver.notes.syntax.property_links import file_values

# Only the opening mark is consumed, since an apostrophe or a closing quote may pass for one.
QUOTED_FILE = re.compile(r"""["'](?=([^"'\n\x00]{1,300}+)["'])""")
QUOTED_WITH_APOSTROPHE = re.compile(r""""(?=([^"'\n\x00]{1,300}+'[^"\n\x00]{1,300}+)")""")
UNQUOTED_ATTRIBUTE = re.compile(r"""=(?<=\w=)(?=[^\s=.]*+\.)([^\s"'=<>{}\[\]()&,;\x00]++)(?![&=])""")
LABEL_BEFORE = tuple(f"{start}{name}=" for start in " {" for name in LABEL_ATTRIBUTES)
TITLE_BEFORE = re.compile(r"\]\(\S++ \Z")  # as in [label](path "title")
SYNTAX_BEFORE = re.compile(
    r"""
    (?: = [ ]? \{? | \w [(\[{] [ ]?                   # an attribute, or an argument
      | (?: ^ | \s ) [!@$%:\\.+/]+ [\w-]+ :* [ ]      # a directive
      | ^ [ \t]* (?: include | import | source | embed ) :? [ ]
    ) \Z
    """,
    re.VERBOSE,
)
# Each pattern starts with a literal, which is quick to look for.
MARKED_PATHS = [
    re.compile(r"<<[\[({]([^\n\])}<\x00]{1,300}+)[\])}]"),  # Marked's includes
    re.compile(r"@(?<!\S@)([\w./-]{1,300}\w)"),  # an import in a coding agent's instructions
    re.compile(r"\n/([^\s/][^\n\x00]{0,300}?)[ \r]*+$", re.MULTILINE),  # iA Writer's content blocks
    # vscode:// and its like
    re.compile(r"://file(?:/(?=\w:)|(?=/))([^\s()<>\"'\x00]{1,300}?)(?::\d+){0,2}(?![^\s()<>\"'])"),
]
SCRIPT_WORD = re.compile(r"""(?<![^\s"'=(<>])[^\s"'=()<>;,|$*]{1,300}+""")
CONTEXT = 120  # characters before a quote or a path


def quoted_paths(text: str) -> Iterator[Link]:
    """A path in quotes, or a file's name where a program would read it. A name in a sentence is only prose."""
    for pattern in (QUOTED_FILE, QUOTED_WITH_APOSTROPHE):
        for found in pattern.finditer(text):
            start, value = captured(found)
            path = value.partition("#")[0]
            if looks_like_file(path) and _is_meant_as_path(path, line_before(text, found.start())):
                yield from path_link("mention", start, path)
    for found in UNQUOTED_ATTRIBUTE.finditer(text):
        if looks_like_file(found[1]):
            before = line_before(text, found.start(1))
            if "://" not in before.rpartition(" ")[2] and not before.endswith(LABEL_BEFORE):
                yield from path_link("mention", *captured(found))


def marked_paths(text: str) -> Iterator[Link]:
    """A path with no quotes, after a mark that some program knows."""
    for pattern in MARKED_PATHS:
        for found in pattern.finditer(text):
            if looks_like_file(found[1]):
                yield from path_link("mention", *captured(found))


def script_paths(text: str) -> Iterator[Link]:
    """Each note that a script names, from the script's own folder."""
    words = {*SCRIPT_WORD.findall(text), *QUOTED_FILE.findall(text)}
    for word in sorted(words):
        if suffix(word) in TEXT_SUFFIXES:
            path = word.replace("\\", "/")
            yield from path_link("mention", 0, path if ON_DISK.match(path) else f"./{path}")


def data_values(text: str) -> Iterator[Link]:
    """In YAML or TOML, each value that is a file's name."""
    for start, value in file_values(text, 0, len(text)):
        yield from path_link("mention", start, value)


def _is_meant_as_path(path: str, before: str) -> bool:
    if before.endswith(LABEL_BEFORE) or TITLE_BEFORE.search(before):
        return False
    return "/" in path or "\\" in path or SYNTAX_BEFORE.search(before) is not None


def line_before(text: str, end: int) -> str:
    return text[max(0, end - CONTEXT) : end].rpartition("\n")[2]
