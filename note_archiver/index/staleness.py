"""When something that was worked out earlier can no longer be trusted."""

import os
from functools import cache
from hashlib import blake2b

import note_archiver
from note_archiver.index.store import RACY_NS
from note_archiver.notes.scan import Listing


@cache
def code_version() -> str:
    """Changes with any file of the program, so that no row outlives the code that made it."""
    digest = blake2b(digest_size=8)
    for folder, subfolders, names in os.walk(os.path.dirname(note_archiver.__file__)):
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
        for name in sorted(names):
            info = os.stat(os.path.join(folder, name))
            digest.update(f"{name} {info.st_size} {info.st_mtime_ns}".encode(errors="replace"))
    return digest.hexdigest()


def maybe_changed(before: Listing, now: Listing) -> list[str]:
    """The files that are new or were touched, and those that were too fresh before for their dates to tell."""
    old_versions = before.files | before.conflict_copies
    versions = now.files | now.conflict_copies
    if not old_versions:
        return list(versions)
    trusted_until = before.started_ns - RACY_NS
    found = []
    for path, version in versions.items():
        touched = now.changed_ns.get(path, 0)
        is_same = old_versions.get(path) == version and before.changed_ns.get(path, 0) == touched
        if not is_same or touched >= trusted_until or version.modified_ns >= trusted_until:
            found.append(path)
    return found
