"""What is in the folder, found without opening anything."""

import os
import re
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from note_archiver.errors import ArchiverError, OutsideFolder
from note_archiver.events import Progress, Report, silent
from note_archiver.notes.change_times import change_times
from note_archiver.notes.names import base, folded, join, package_of, parent, typed_key
from note_archiver.notes.sandbox import Sandbox, is_link
from note_archiver.reasons import Reason
from note_archiver.reasons.files import Unlisted, Unread
from note_archiver.reasons.stages import Stage

MAX_FILES = 200_000
MAX_DEPTH = 40
TEMPORARY_NAME = re.compile(
    r"""
    ~\$                                         # Word's lock file, which may replace the name's first letters
    | \#.*\#$ | .*~$ | 4913$                    # Emacs and Vim
    | .*\.(?:part|crdownload|tmp)$              # still being written
    | (?:thumbs\.db|desktop\.ini|icon\r|node_modules|__pycache__|__MACOSX|@eaDir)$
    """,
    re.IGNORECASE | re.VERBOSE,
)
CONFLICT_COPY = re.compile(
    r"""
    \.sync-conflict-                            # Syncthing
    | -NSConflict | \(SFConflict                # Nutstore, Seafile
    | _conflict-\d{8}                           # ownCloud
    | conflicted[ ]copy | \(case[ ]conflict     # Dropbox, Nextcloud, Obsidian Sync
    | 冲突副本 | 衝突的?複本 | 競合コピー | in[ ]konflikt[ ]stehende[ ]kopie | copie[ ]en[ ]conflit
    """,
    re.IGNORECASE | re.VERBOSE,
)
ICLOUD_STUB = re.compile(r"\.(.+)\.icloud")
PROJECT_MARKS = {".git", ".hg", ".svn", ".obsidian"}
MACOS_DATALESS = 0x40000000
WINDOWS_RECALL = 0x400000 | 0x40000  # on access to the data, or on opening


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
    hidden: set[str] = field(default_factory=set)  # not looked into
    # When each file was last touched in any way. Unlike the date of its version, a program cannot set this back.
    changed_ns: dict[str, int] = field(default_factory=dict, compare=False)
    started_ns: int = field(default_factory=time.time_ns, compare=False)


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
            location = sandbox.locate(folder)
            with os.scandir(location) as entries:
                for entry in entries:
                    path = join(folder, entry.name)
                    _add(listing, entry, path)
                    if path in listing.folders and (only is None or _is_on_the_way(path, only)):
                        waiting.append(path)
                    if len(listing.files) + len(listing.folders) > MAX_FILES:
                        raise ArchiverError(f"{sandbox.root} holds more than the limit of {MAX_FILES:,} files.")
            for name, changed_ns in change_times(location).items():
                if join(folder, name) in listing.changed_ns:
                    listing.changed_ns[join(folder, name)] = changed_ns
        except OutsideFolder as error:
            listing.unopened[folder] = Unread.OUTSIDE(problem=str(error))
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
    if package := package_of(path):
        return Unlisted.PACKAGE(name=base(package))
    if path.count("/") > MAX_DEPTH:
        return Unread.TOO_DEEP(depth=MAX_DEPTH)
    return None


def _add(listing: Listing, entry: os.DirEntry[str], path: str) -> None:
    if entry.name.startswith("."):
        _add_hidden(listing, path)
    elif TEMPORARY_NAME.match(entry.name):
        return
    elif entry.is_symlink() or (entry.is_dir() and is_link(entry.path)):
        listing.unopened[path] = Unread.SYMLINK()
    elif entry.is_dir():
        listing.folders.add(path)
    else:
        _add_file(listing, entry, path)


def _add_hidden(listing: Listing, path: str) -> None:
    folder = parent(path)
    listing.hidden.add(path)
    if stub := ICLOUD_STUB.fullmatch(base(path)):
        listing.unopened[join(folder, stub[1])] = Unread.NOT_DOWNLOADED()
    elif folder and base(path) in PROJECT_MARKS:
        listing.projects.add(folder)


def _add_file(listing: Listing, entry: os.DirEntry[str], path: str) -> None:
    try:
        info = os.lstat(entry.path)  # the entry's own stat has no inode on Windows
    except FileNotFoundError:
        return
    except OSError as error:
        listing.unopened[path] = Unread.FAILED(error=str(error.strerror))
        return
    listing.changed_ns[path] = info.st_ctime_ns
    if is_placeholder(info):
        listing.unopened[path] = Unread.NOT_DOWNLOADED()
    elif entry.is_file() and CONFLICT_COPY.search(entry.name):
        listing.conflict_copies[path] = Version.of(info)
    elif entry.is_file():
        listing.files[path] = Version.of(info)


def _is_on_the_way(folder: str, wanted: Collection[str]) -> bool:
    """Whether the folder is a wanted one, or lies above or below one."""
    here = f"{folded(folder)}/"
    others = (f"{typed_key(other)}/" for other in wanted)
    return any(here.startswith(other) or other.startswith(here) for other in others)


def is_placeholder(info: os.stat_result) -> bool:
    """A file that is only in the cloud: reading it would start a download."""
    on_macos = getattr(info, "st_flags", 0) & MACOS_DATALESS
    on_windows = getattr(info, "st_file_attributes", 0) & WINDOWS_RECALL
    return bool(on_macos or on_windows)
