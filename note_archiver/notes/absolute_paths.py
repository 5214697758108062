"""Paths from the top of the disk, as links spell them. They have `/` on every system."""

import os
import re

from note_archiver.notes.names import folded

# What stands before an absolute path, if anything.
ON_DISK = re.compile(
    r"""
      file: (?: // (?:localhost)? )? (?: / (?= [a-z]: ) )?
    | / (?= [a-z]:/ )
    | (?= [/~] | [a-z]:/ )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def path_inside(root: str, location: str) -> str | None:
    """The path within `root` of this place on disk, even if symlinks lead there."""
    folder, _, name = location.rpartition("/")
    depth = len(root.split("/"))
    for candidate in (f"{_without_symlinks(folder)}/{name}", location):
        *start, path = candidate.split("/", depth)
        if folded("/".join(start)) == folded(root):
            return path
    return None


def split_scheme(address: str) -> tuple[str, str]:
    scheme = ON_DISK.match(address)
    end = scheme.end() if scheme else 0
    return address[:end], address[end:]


def expanded(path: str) -> str:
    return os.path.expanduser(path).replace(os.sep, "/")


def _without_symlinks(folder: str) -> str:
    if folder.startswith("//") or not os.path.isabs(folder):  # looking at a share would open a connection
        return folder
    try:
        return os.path.realpath(folder).replace(os.sep, "/")
    except (OSError, ValueError):
        return folder
