"""A draft is a hidden file with a note's new bytes and all its attributes, ready to take its place."""

import ctypes
import os
import re
import stat
import sys
from contextlib import suppress
from functools import partial

from note_archiver.file_id import created_ns

DRAFT_NAME = re.compile(r"\.note-archiver-\w+\.tmp")


def draft_beside(location: str) -> str:
    return os.path.join(os.path.dirname(location), f".note-archiver-{os.urandom(6).hex()}.tmp")


def write_draft(draft: str, data: bytes, like: str) -> None:
    """Content comes first: an attribute that the system will not let us keep is let go."""
    original = os.stat(like)
    with open(draft, "xb", opener=partial(os.open, mode=0o600)):
        pass
    _copy_attributes(like, draft, original)
    with open(draft, "r+b") as file:
        file.truncate()  # on Windows it is a copy so far
        file.write(data)
    written = os.stat(draft)
    modified = written.st_mtime_ns
    if modified <= original.st_mtime_ns:  # a coarse or wrong clock would hide the edit from sync
        modified = original.st_mtime_ns + 2 * 10**9
    with suppress(OSError):
        _copy_creation_time(like, draft)
        os.utime(draft, ns=(written.st_atime_ns, modified))


def flush(draft: str) -> None:
    """Else a power cut just after the rename could leave an empty note."""
    with open(draft, "r+b") as file:
        os.fsync(file.fileno())


if sys.platform == "win32":
    import msvcrt
    from ctypes import wintypes

    ACCESS_LIST = 4
    EPOCH_IN_TICKS = 116_444_736_000_000_000

    def _copy_attributes(note: str, draft: str, original: os.stat_result) -> None:
        """ReplaceFile would do all this, but it takes the note away for a moment, in which a kill would lose it."""
        security = ctypes.windll.advapi32
        size = wintypes.DWORD()
        security.GetFileSecurityW(note, ACCESS_LIST, None, 0, ctypes.byref(size))
        descriptor = ctypes.create_string_buffer(size.value)
        if security.GetFileSecurityW(note, ACCESS_LIST, descriptor, size, ctypes.byref(size)):
            security.SetFileSecurityW(draft, ACCESS_LIST, descriptor)
        ctypes.windll.kernel32.CopyFileW(note, draft, False)  # for its flags and named streams

    def _copy_creation_time(note: str, draft: str) -> None:
        if created := created_ns(note):
            ticks = ctypes.c_uint64(created // 100 + EPOCH_IN_TICKS)
            with open(draft, "r+b") as file:
                handle = wintypes.HANDLE(msvcrt.get_osfhandle(file.fileno()))
                ctypes.windll.kernel32.SetFileTime(handle, ctypes.byref(ticks), None, None)

else:

    def _copy_attributes(note: str, draft: str, original: os.stat_result) -> None:
        with suppress(OSError):
            os.chown(draft, -1, original.st_gid)
            os.chown(draft, original.st_uid, -1)
        if sys.platform == "darwin":
            access_list_and_extended = 1 | 4
            ctypes.CDLL(None).copyfile(os.fsencode(note), os.fsencode(draft), None, access_list_and_extended)
        elif sys.platform == "linux":
            with suppress(OSError):
                for name in os.listxattr(note):
                    with suppress(OSError):
                        os.setxattr(draft, name, os.getxattr(note, name))
        mode = stat.S_IMODE(original.st_mode)
        if os.stat(draft).st_gid != original.st_gid:
            mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3  # another group gets no more than anyone
        with suppress(OSError):
            os.chmod(draft, mode)

    def _copy_creation_time(note: str, draft: str) -> None:
        """macOS moves a creation time back to any earlier modification time. Linux cannot set one."""
        if sys.platform != "linux" and (created := created_ns(note)):
            os.utime(draft, ns=(created, created))
