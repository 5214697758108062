"""Telling one file or folder from another. An inode alone cannot: it may be reused, or 0 for every file."""

import ctypes
import os
import struct
import sys
from typing import NamedTuple

AT_FDCWD = -100
AT_SYMLINK_NOFOLLOW = 0x100
STATX_BTIME = 0x800
STATX_SIZE = 256
STATX_BTIME_OFFSET = 80


class FileId(NamedTuple):
    """It outlasts renames and edits in place, but not a copy or an editor's atomic save."""

    inode: int
    created_ns: int


def file_id(location: str) -> FileId | None:
    """None where the disk does not give both parts."""
    inode = os.lstat(location).st_ino
    created = created_ns(location)
    return FileId(inode, created) if inode and created else None


def created_ns(location: str) -> int | None:
    if sys.platform == "linux":
        created = _statx_birth(location)
    elif sys.platform == "win32":
        info = os.lstat(location)
        created = getattr(info, "st_birthtime_ns", None) or info.st_ctime_ns
    else:
        created = int(getattr(os.lstat(location), "st_birthtime", 0) * 10**9)
    return created if created > 0 else None


if sys.platform == "linux":
    _statx = getattr(ctypes.CDLL(None), "statx", None)

    def _statx_birth(location: str) -> int:
        """Python's `stat` leaves the creation time out on Linux."""
        answer = ctypes.create_string_buffer(STATX_SIZE)
        if not _statx or _statx(AT_FDCWD, os.fsencode(location), AT_SYMLINK_NOFOLLOW, STATX_BTIME, answer):
            return 0
        (known_fields,) = struct.unpack_from("I", answer)
        seconds, nanoseconds = struct.unpack_from("qI", answer, STATX_BTIME_OFFSET)
        return int(seconds * 10**9 + nanoseconds) if known_fields & STATX_BTIME else 0
