"""The one door to the notes folder. Everywhere else a path is relative to it, with `/`."""

import os
import posixpath
import re
import stat
from pathlib import Path

from note_archiver.errors import ArchiverError, OutsideFolder, Unreadable
from note_archiver.notes.text import decode, printable
from note_archiver.reasons.files import Unread

MAX_FILE_BYTES = 50 * 2**20
ABSOLUTE = re.compile(r"[/\\]|~(?:[/\\]|$)|[A-Za-z]:[/\\]")
WINDOWS_JUNCTION = 0xA0000003
# Opening a pipe must not hang, and a file swapped for a symlink must not be followed.
READ_FLAGS = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Sandbox:
    def __init__(self, folder: Path | str) -> None:
        self.root = Path(os.path.realpath(os.path.expanduser(folder)))
        if not os.path.exists(self.root):
            raise ArchiverError(f"There is no folder {folder}.")
        if not self.root.is_dir():
            raise ArchiverError(f"{folder} is not a folder.")
        if self.root in (Path(self.root.anchor), Path.home().resolve()):
            raise ArchiverError(
                f"{self.root} is a whole disk or home directory. Choose the folder that holds your notes."
            )
        self._prefix = os.path.join(self.root, "")

    def relative(self, typed: str) -> str:
        """The canonical form of a path that a person or a model typed. The top of the folder is ''."""
        path = typed.removeprefix(self._prefix).replace("\\", "/")
        if ABSOLUTE.match(path):
            raise OutsideFolder(f"{typed} is outside the notes folder. Give a path relative to it.")
        path = posixpath.normpath(path)
        path = "" if path == "." else path
        self.locate(path)
        return path

    def typed_folder(self, typed: str) -> str:
        """As `relative`, without the spaces that get typed around each name."""
        return "/".join(part.strip() for part in self.relative(typed.strip()).split("/"))

    def locate(self, path: str, *, hidden: bool = False) -> str:
        """Where `path` is on disk. No part of it may be `..`, a symlink or, unless asked for, hidden."""
        parts = path.replace(os.sep, "/").split("/") if path else []
        is_on_a_drive = os.path.splitdrive(path)[0] and ABSOLUTE.match(path)  # `A: B` is refused below, for its colon
        if "\0" in path or ".." in parts or "" in parts or is_on_a_drive:
            raise OutsideFolder(f"{path} is outside the notes folder.")
        if not all(map(_is_plain_name, parts)):
            raise OutsideFolder(f"{printable(path)} has a name that Windows cannot use.")
        if not hidden and any(part.startswith(".") for part in parts):
            raise OutsideFolder(f"{path} is hidden.")
        location = self._prefix[:-1]
        for part in parts:
            location += os.sep + part
            if is_link(location):
                raise OutsideFolder(f"{path} goes through a symbolic link.")
        return location

    def exists(self, path: str) -> bool:
        """Whether anything has this name. It opens nothing, so a link's target may lie anywhere."""
        return os.path.lexists(self._prefix + path)

    def read(self, path: str, *, hidden: bool = False) -> bytes:
        try:
            with open(os.open(self.locate(path, hidden=hidden), READ_FLAGS), "rb", buffering=0) as file:
                info = os.fstat(file.fileno())
                if not stat.S_ISREG(info.st_mode):
                    raise Unreadable(Unread.IRREGULAR())
                if info.st_size > MAX_FILE_BYTES:
                    raise Unreadable(Unread.TOO_LARGE(megabytes=MAX_FILE_BYTES >> 20))
                return file.read()
        except OutsideFolder as error:
            raise Unreadable(Unread.OUTSIDE(problem=str(error))) from error
        except FileNotFoundError as error:
            raise Unreadable(Unread.VANISHED()) from error
        except UnicodeEncodeError as error:  # no file can have such a name
            raise Unreadable(Unread.VANISHED()) from error
        except OSError as error:
            raise Unreadable(Unread.FAILED(error=str(error.strerror))) from error

    def settings_text(self, path: str) -> str:
        """The text of a settings file, ours or another app's, which may be hidden or absent."""
        try:
            return decode(self.read(path, hidden=True)) if self.exists(path) else ""
        except Unreadable as error:
            raise ArchiverError(f"{self.root / path}: {error}") from error


def _is_plain_name(name: str) -> bool:
    """Windows reads a colon as a drive or a stream, and drops the spaces from `.. `."""
    return os.name != "nt" or (":" not in name and bool(name.strip(". ")))


def typed_path(typed: str) -> Path:
    """A folder as people paste or drop it: quoted, as a file URL, or with a shell's escapes."""
    text = typed.strip().strip("'\"").replace("\0", "")
    if text.startswith("file://"):
        from urllib.request import url2pathname

        text = url2pathname(text.removeprefix("file://"))
    elif os.sep == "/" and not os.path.exists(text):
        text = re.sub(r"\\(.)", r"\1", text)
    return Path(os.path.expanduser(text))


def is_link(location: str) -> bool:
    try:
        info = os.lstat(location)
    except (OSError, ValueError):
        return False
    return stat.S_ISLNK(info.st_mode) or getattr(info, "st_reparse_tag", 0) == WINDOWS_JUNCTION
