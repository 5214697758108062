"""A link, and the path that its spelling means."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal
from urllib.parse import unquote

from note_archiver.notes.names import base, folded
from note_archiver.notes.syntax.code import BLANK

# It decides how a path is resolved (`notes.layout`) and how a new one is escaped (`moving.spelling`).
Syntax = Literal[
    "wiki",  # [[path]]
    "url",  # [label](path)
    "angle",  # [label](<path>)
    "html",  # src="path"
    "org",  # [[file:path]]
    "bare",  # a path with no escapes, as in front matter or a template tag
    "canvas",  # a file card
    "obsidian",  # obsidian://open?file=path
    "source",  # FROM "path", which is read from the top
    "filter",  # file.inFolder("path"), which is too, and never leaves out `.md`
    "mention",  # may be a link, so it is never edited, and a move that would break it is held back
]

REMOTE = re.compile(r"(?!file:)[a-zA-Z][\w+.-]++:|//", re.IGNORECASE)
FILE_ENDING = re.compile(r"[^\s/\\.]\.(?=\d?[a-zA-Z])\w{1,10}\Z")
AFTER_PATH = re.compile(r"(?<![&\\])#|\?(?=\w+=)")  # a fragment or a query
SHARP_ASSETS = re.compile(r"[^#]*+(?<=\w)#\.assets[/\\][^#]*+")  # Typora's folder for `C#.md`
ESCAPE = re.compile(r"\\([ ()<>\[\]#&*])")
ANY_ESCAPE = re.compile(r"\\([ -/:-@\[-`{-~])")
ENTITY = re.compile(r"&#?\w++;")
WINDOWS_SEPARATOR = re.compile(
    r"""
    \\ (?: (?<= \.assets\\ )                   # after Typora's folder
         | (?= \( [^()\\]*+ \) )               # before a bracket whose partner is not escaped
         | (?= \[ [^\[\]\\]*+ \] ) )
    """,
    re.VERBOSE,
)
MAX_PATH = 4096


@dataclass(frozen=True, slots=True)
class Link:
    syntax: Syntax
    start: int
    end: int  # of `written` and `tail`, in the file's text
    written: str  # the path as it is spelled
    target: str  # the path that it means
    tail: str = ""  # a wikilink's heading and label, or an Org link's search and bracket
    shows_target: bool = False  # so a new target needs a label, to look the same
    in_table: bool = False
    in_json: bool = False
    is_root: bool = False  # Typora reads the note's other paths from this folder
    vault: str = ""  # the one that an obsidian:// address names
    forbidden: str = ""  # characters that would end the string around it

    @property
    def key(self) -> str:
        return name_key(self.target.rstrip("/"))


@lru_cache(maxsize=2**16)
def name_key(path: str) -> str:
    """Shared by a file and every link that could mean it."""
    return folded(base(path)).removesuffix(".md")


def looks_like_file(path: str) -> bool:
    return FILE_ENDING.search(path[-12:]) is not None


def is_local(path: str) -> bool:
    return 0 < len(path) <= MAX_PATH and BLANK not in path and not REMOTE.match(path)


def captured(found: re.Match[str]) -> tuple[int, str]:
    """The start and text of the last group that matched. Link patterns capture nothing after the path."""
    group = found.lastindex or 0
    return found.start(group), found[group]


def path_link(syntax: Syntax, start: int, written: str) -> Iterator[Link]:
    """The link for a path that has no escapes, unless it is remote."""
    if is_local(written):
        target = re.sub(r"\\+", "/", written)
        end = start + len(written)
        yield Link(syntax, start, end, written, target)
        if unquote(target) != target:  # it may be a URL after all
            yield Link("mention", start, end, written, unquote(target))


def url_link(syntax: Syntax, start: int, url: str) -> Iterator[Link]:
    """The link for a URL, unless it is remote."""
    written = url if SHARP_ASSETS.fullmatch(url) else AFTER_PATH.split(url, maxsplit=1)[0]
    if not is_local(written):
        return
    end = start + len(written)
    target = url_path(written)
    yield Link(syntax, start, end, written, target)
    if "\\" in written:  # `a\_b.md` is one name to some apps, and a folder and a file to others
        readings = {unquote(ANY_ESCAPE.sub(r"\1", written)), unquote(written)}
        for other in sorted({reading.replace("\\", "/") for reading in readings} - {target}):
            yield Link("mention", start, end, written, other)


def url_path(written: str) -> str:
    """Undo Markdown, HTML and URL escapes. A backslash that escapes nothing is from Windows."""
    path = written
    if "\\" in path:
        path = path.replace("\\_", "_") if "/" in path else WINDOWS_SEPARATOR.sub("/", path)
        path = ESCAPE.sub(r"\1", path)
    path = ENTITY.sub(lambda entity: html.unescape(entity[0]), path)
    return unquote(path).replace("\\", "/")
