"""When files were last touched, on Windows. There `st_ctime` is the date of creation, but NTFS keeps the other too."""

import struct
import sys
from collections.abc import Iterator

# The start of FILE_FULL_DIR_INFO: the way to the next record, ChangeTime, and the length of the name that follows.
RECORD = struct.Struct("<I28xq20xI4x")
TICKS_BEFORE_1970 = 116_444_736_000_000_000  # of 100 ns, from 1601
BUFFER_BYTES = 65_536
LIST_DIRECTORY = 0x1
SHARE_ALL = 0x7
OPEN_EXISTING = 3
BACKUP_SEMANTICS = 0x02000000  # needed to open a directory
FULL_DIRECTORY_INFO = 14


def change_times(directory: str) -> dict[str, int]:
    """In nanoseconds, by name, with no file opened. Empty on other systems, and for a disk that keeps none."""
    return {name: changed for records in _listings(directory) for name, changed in read_records(records)}


def read_records(records: bytes) -> Iterator[tuple[str, int]]:
    start = 0
    while True:
        step, ticks, name_bytes = RECORD.unpack_from(records, start)
        name = records[start + RECORD.size : start + RECORD.size + name_bytes]
        if ticks > TICKS_BEFORE_1970:
            yield name.decode("utf-16-le", "surrogatepass"), (ticks - TICKS_BEFORE_1970) * 100
        if not step:
            return
        start += step


def _listings(directory: str) -> Iterator[bytes]:
    if sys.platform == "win32":
        import ctypes
        from ctypes.wintypes import HANDLE

        kernel = ctypes.WinDLL("kernel32")  # one of our own, since its types are set below
        kernel.CreateFileW.restype = HANDLE
        opened = kernel.CreateFileW(directory, LIST_DIRECTORY, SHARE_ALL, None, OPEN_EXISTING, BACKUP_SEMANTICS, None)
        if opened == HANDLE(-1).value:
            return
        try:
            buffer = ctypes.create_string_buffer(BUFFER_BYTES)
            while kernel.GetFileInformationByHandleEx(HANDLE(opened), FULL_DIRECTORY_INFO, buffer, BUFFER_BYTES):
                yield buffer.raw
        finally:
            kernel.CloseHandle(HANDLE(opened))
    else:
        yield from ()
