"""What is in the folder, found without opening anything."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from note_archiver.errors import ArchiverError
from note_archiver.events import Progress, Report, silent
from note_archiver.notes.names import join, parent
from note_archiver.notes.sandbox import Sandbox, is_link
from note_archiver.reasons import Reason
from note_archiver.reasons.files import Unlisted, Unread
from note_archiver.reasons.stages import Stage

MAX_FILES = 200_000
MAX_DEPTH = 40
TEMPORARY_NAME = re.compile(
    r"~\$|#.*#$|.*(?:~|\.part|\.crdownload|\.tmp)$"
    r"|(?:thumbs\.db|desktop\.ini|icon\r|4913|node_modules|__pycache__|__MACOSX|@eaDir)$",
    re.IGNORECASE,
)
CONFLICT_COPY = re.compile(r"\.sync-conflict-|conflicted copy|冲突副本|-NSConflict", re.IGNORECASE)
ICLOUD_STUB = re.compile(r"\.(.+)\.icloud")
PROJECT_MARKS = {".git", ".hg", ".svn", ".obsidian"}


class Version(NamedTuple):
    """Changes whenever the file does."""

    size: int
    modified_ns: int
    inode: int

    @classmethod
    def of(cls, info: os.stat_result) -> "Version":
        return cls(info.st_size, info.st_mtime_ns, info.st_ino)


@dataclass
class Listing:
    files: dict[str, Version] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    unopened: dict[str, Reason] = field(default_factory=dict)  # there, but not to be opened, and why
    # Not sorted, but their links count.
    conflict_copies: dict[str, Version] = field(default_factory=dict)
    projects: set[str] = field(default_factory=set)  # subfolders that are a repository or a vault of their own


def scan(sandbox: Sandbox, report: Report = silent, only: Collection[str] | None = None) -> Listing:
    """The whole tree, or just the top and `only` these subfolders."""
    listing = Listing()
    waiting = [""]
    while waiting:
        folder = waiting.pop()
        if len(listing.folders) % 100 == 0:
            report(Progress(Stage.LISTING(), len(listing.files)))
        if folder.count("/") >= MAX_DEPTH:
            listing.unopened[folder] = Unread.TOO_DEEP(depth=MAX_DEPTH)
            continue
        try:
            with os.scandir(sandbox.locate(folder)) as entries:
                for entry in entries:
                    path = join(folder, entry.name)
                    if _enter(listing, entry, path) and (only is None or _is_on_the_way(path, only)):
                        waiting.append(path)
                    if len(listing.files) + len(listing.folders) > MAX_FILES:
                        raise ArchiverError(f"{sandbox.root} holds more than the limit of {MAX_FILES:,} files.")
        except OSError as error:
            if not folder:
                raise
            listing.unopened[folder] = Unread.UNOPENED(error=str(error.strerror))
    listing.files = dict(sorted(listing.files.items()))
    return listing


def why_unlisted(path: str) -> Reason | None:
    """Why a scan would not list a file at this path as a note, so that nothing should be moved there."""
    for name in path.split("/"):
        if name.startswith("."):
            return Unlisted.HIDDEN(name=name)
        if TEMPORARY_NAME.match(name):
            return Unlisted.TEMPORARY(name=name)
        if CONFLICT_COPY.search(name):
            return Unlisted.CONFLICT_COPY(name=name)
    if path.count("/") > MAX_DEPTH:
        return Unread.TOO_DEEP(depth=MAX_DEPTH)
    return None


def _enter(listing: Listing, entry: os.DirEntry[str], path: str) -> bool:
    """Put one entry in the listing. True if it is a folder to look into."""
    if entry.name.startswith("."):
        if stub := ICLOUD_STUB.fullmatch(entry.name):
            listing.unopened[join(parent(path), stub[1])] = Unread.NOT_DOWNLOADED()
        elif entry.name in PROJECT_MARKS and parent(path):
            listing.projects.add(parent(path))
    elif TEMPORARY_NAME.match(entry.name):
        pass
    elif entry.is_symlink() or (entry.is_dir() and is_link(entry.path)):
        listing.unopened[path] = Unread.SYMLINK()
    elif entry.is_dir():
        listing.folders.add(path)
        return True
    else:
        try:
            info = os.lstat(entry.path)  # the entry's own stat has no inode on Windows
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                listing.unopened[path] = Unread.FAILED(error=str(error.strerror))
            return False
        if is_placeholder(info):
            listing.unopened[path] = Unread.NOT_DOWNLOADED()
        elif entry.is_file() and CONFLICT_COPY.search(entry.name):
            listing.conflict_copies[path] = Version.of(info)
        elif entry.is_file():
            listing.files[path] = Version.of(info)
    return False


def _is_on_the_way(folder: str, wanted: Collection[str]) -> bool:
    return any(f"{a}/".startswith(f"{b}/") for other in wanted for a, b in ((folder, other), (other, folder)))


def is_placeholder(info: os.stat_result) -> bool:
    """A dataless file on macOS or Windows: reading it would start a download."""
    return bool(getattr(info, "st_flags", 0) & 0x40000000 or getattr(info, "st_file_attributes", 0) & 0x440000)
