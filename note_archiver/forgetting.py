"""Deleting what is kept of a notes folder."""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock, Timeout

from note_archiver.errors import ArchiverError
from note_archiver.index import database
from note_archiver.moving.journal import Journal
from note_archiver.reasons import Reason
from note_archiver.reasons.searching import Forgotten
from note_archiver.state import cache_dir, existing_states

WITH_TEXT = ("traces", "baselines", "replaced")
LOCKS = ("watch.lock", "moving.lock")


def forget_folder(folder: Path, *, history: bool = False) -> Reason:
    """The folder itself may be gone by now. Returns what to tell the user."""
    states = existing_states(Path(os.path.realpath(os.path.expanduser(folder))))
    if not states:
        if not os.path.isdir(os.path.expanduser(folder)):
            raise ArchiverError(f"There is no folder {folder}, and nothing is kept of one.")
        return Forgotten.NOTHING()
    for state in states:
        if history:
            _refuse_if_needed(state, folder)
    for state in states:
        database.delete(state.name)
        for directory in [state] if history else [state / name for name in WITH_TEXT]:
            if directory.exists():
                shutil.rmtree(directory)
    for shared in cache_dir().glob("notes-*.sqlite*"):  # its rows do not say which folder they came from
        shared.unlink(missing_ok=True)
    return Forgotten.EVERYTHING() if history else Forgotten.ALL_BUT_HISTORY()


def _refuse_if_needed(state: Path, folder: Path) -> None:
    with ExitStack() as held:
        try:
            for name in LOCKS:
                held.enter_context(FileLock(state / name, timeout=0))
        except Timeout as error:
            raise ArchiverError(f"Another note-archiver is at work in {folder}. Stop it first.") from error
        if os.path.isdir(folder) and any(run.is_cut_short for run in Journal(state).runs()):
            raise ArchiverError(
                "A run stopped part-way, and only the history can put it right. Run `note-archiver undo` first."
            )
