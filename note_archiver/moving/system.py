"""File operations that Python lacks, or that differ between systems. Only `disk.py` alters notes with them."""

import ctypes
import errno
import os
import sys
from collections.abc import Callable
from functools import cache, partial

from note_archiver.file_id import AT_FDCWD

UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EPERM)
LOCKED = (errno.EACCES, errno.EPERM, errno.EBUSY, errno.ETXTBSY)  # a sharing violation arrives as the first
RESERVED = b"note-archiver is moving a note here\n"

Rename = Callable[[bytes, bytes], int]


def rename_no_replace(old: str, new: str) -> None:
    """Fails if `new` exists, in one step: looking first would be a race."""
    if sys.platform == "win32":
        os.rename(old, new)
        return
    if _renamed(_exclusive_rename(), old, new):
        return
    if os.path.isdir(old):
        os.rename(old, new)  # which can replace only an empty folder
        return
    try:
        os.link(old, new)
    except OSError as error:
        if error.errno not in UNSUPPORTED:
            raise
        with open(new, "xb") as file:  # no hard links here, so claim the name with a file of our own
            file.write(RESERVED)
        finish: Callable[[], None] = partial(os.replace, old, new)
    else:
        finish = partial(os.unlink, old)
    try:
        finish()
    except OSError:
        if os.path.lexists(old):
            os.unlink(new)
        raise


def swap(first: str, second: str) -> bool:
    """Exchange two files in one step. False if this system or disk cannot."""
    return sys.platform != "win32" and _renamed(_flagged_rename(linux=2, macos=2), first, second)


def is_in_use(location: str) -> bool:
    """Whether another program has the file open in a way that forbids renaming it. Only Windows has that."""
    if sys.platform == "win32":
        import _winapi

        delete_access = 0x10000
        share_all = 7
        folders_too = 0x02000000
        try:
            handle = _winapi.CreateFile(location, delete_access, share_all, 0, _winapi.OPEN_EXISTING, folders_too, 0)
        except OSError as error:
            sharing_violation = 32
            return error.winerror == sharing_violation
        _winapi.CloseHandle(handle)
    return False


def _renamed(rename: Rename | None, old: str, new: str) -> bool:
    if rename is None:
        return False
    if rename(os.fsencode(old), os.fsencode(new)) == 0:
        return True
    code = ctypes.get_errno()
    if code in UNSUPPORTED:
        return False
    raise OSError(code, os.strerror(code), new if code == errno.EEXIST else old)


def _exclusive_rename() -> Rename | None:
    return _flagged_rename(linux=1, macos=4)


@cache
def _flagged_rename(linux: int, macos: int) -> Rename | None:
    """The system's own rename, with the flag that each system has for one purpose."""
    library = ctypes.CDLL(None, use_errno=True)
    if hasattr(library, "renameat2"):
        return lambda old, new: int(library.renameat2(AT_FDCWD, old, AT_FDCWD, new, linux))
    if hasattr(library, "renamex_np"):
        return lambda old, new: int(library.renamex_np(old, new, macos))
    return None
