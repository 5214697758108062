"""A plan quotes notes, so it must be no easier to read than they are."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from note_archiver.notes.names import parent
from note_archiver.plan.model import Plan

OWNER_ONLY = 0o600
ALL_READ = stat.S_IRGRP | stat.S_IROTH
ALL_ENTER = stat.S_IXGRP | stat.S_IXOTH


def mode_for(plan: Plan, root: Path, file: Path) -> int | None:
    """`OWNER_ONLY` if anyone who can reach `file` is kept from a note in the plan. Else None, for the usual mode."""
    if os.name != "posix":  # there, a file takes its folder's access list
        return None
    paths = {entry.path for entry in plan.entries.values() if entry.folder is not None}
    paths |= {folder.evidence.path for folder in plan.folders.values() if folder.evidence}
    paths |= {evidence.path for entry in plan.entries.values() for evidence in entry.evidence}
    homes = {root / folder for folder in set(map(parent, paths))}
    folders = {folder for home in homes for folder in (home, *home.parents)}
    folders -= set((file.parent.resolve() / file.name).parents)  # these guard the plan as well
    is_public = all(_allows(root / path, ALL_READ) for path in paths)
    is_reachable = all(_allows(folder, ALL_ENTER) for folder in folders)
    return None if is_public and is_reachable else OWNER_ONLY


def _allows(path: Path, bits: int) -> bool:
    with suppress(OSError):
        return path.stat().st_mode & bits == bits
    return False
