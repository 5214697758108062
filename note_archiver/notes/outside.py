"""The few looks that are taken outside the sandbox: at the folders above it, and at other programs' files."""

import os
import stat
from pathlib import Path

from note_archiver.notes.scan import is_placeholder

MAX_BYTES = 2**20


def folders_above(root: Path) -> list[Path]:
    """Nearest first, without the top of the disk."""
    return list(root.parents)[:-1]


def is_home(folder: Path) -> bool:
    return folder == Path.home().resolve()


def peek(file: Path) -> str:
    """The start of a text file, or '' if it is absent, unreadable or in the cloud. It is never shown or stored."""
    try:
        info = os.stat(file)
        if not stat.S_ISREG(info.st_mode) or is_placeholder(info):
            return ""
        with file.open("rb") as opened:
            return opened.read(MAX_BYTES).decode("utf-8-sig", "replace")
    except (OSError, ValueError):
        return ""
