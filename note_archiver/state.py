"""Where the program keeps its own files: private to the user, and never among the notes."""

import os
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import platformdirs

from note_archiver.errors import ArchiverError
from note_archiver.folder_identity import KnownFolder, PresentFolder

APP = "note-archiver"
HOME_VARIABLE = "NOTE_ARCHIVER_HOME"
IDENTITY = "folder.json"


def config_file() -> Path:
    return _place("config", platformdirs.user_config_path) / "config.toml"


def cache_dir() -> Path:
    return private(_place("cache", platformdirs.user_cache_path))


def data_dir() -> Path:
    directory = _place("data", platformdirs.user_data_path)
    with suppress(OSError):
        private(directory)
    if not os.access(directory, os.W_OK):
        raise ArchiverError(
            f"The history is kept in {directory}, which cannot be written. Set {HOME_VARIABLE} to a folder that can."
        )
    return directory


def _place(kind: str, usual: Callable[..., Path]) -> Path:
    home = os.environ.get(HOME_VARIABLE)
    return Path(home, kind) if home else usual(APP, appauthor=False)


def private(directory: Path) -> Path:
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    return directory


def write_atomically(file: Path, text: str, mode: int | None = None) -> None:
    """Replace `file` in one step. A symlink in its place is replaced, not followed.

    It gets `mode`, less the umask. With no `mode` it keeps the one that it has.
    """
    draft = file.with_name(f".{file.name}.{os.urandom(4).hex()}.tmp")
    keeps_mode = mode is None and file.exists()
    try:
        if mode is None:
            mode = stat.S_IMODE(file.stat().st_mode) if keeps_mode else 0o666
        with open(draft, "x", encoding="utf-8", newline="", opener=partial(os.open, mode=mode)) as stream:
            stream.write(text)
        if keeps_mode:
            with suppress(OSError):
                draft.chmod(mode)  # the umask may have narrowed it
        draft.replace(file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def keep_newest(directory: Path, count: int) -> None:
    for file in sorted(directory.iterdir(), key=lambda file: file.lstat().st_mtime)[:-count]:
        file.unlink(missing_ok=True)


def folder_state(root: Path) -> Path:
    """The directory that holds the journal and other data of the notes folder at `root`."""
    from filelock import FileLock

    folder = PresentFolder(root)
    with FileLock(data_dir() / "folders.lock"):
        home = folder.recognise(_known_folders())
        if home is None:
            home = Path(tempfile.mkdtemp(prefix="", dir=private(data_dir() / "folders")))
        write_atomically(home / IDENTITY, folder.stored())
    return home


def existing_states(root: Path) -> list[Path]:
    """Of the folder at `root` and of any that was there before. It makes none."""
    known = _known_folders()
    present = PresentFolder(root).recognise(known) if root.is_dir() else None
    return [home for home, folder in known.items() if home == present or Path(folder.path) == root]


def recent_folders() -> list[Path]:
    folders = dict.fromkeys(Path(known.path) for known in _known_folders().values())
    return [folder for folder in folders if folder.is_dir()]


def _known_folders() -> dict[Path, KnownFolder]:
    """By their state directories, the most recently used first."""
    found = {}
    for file in data_dir().glob(f"folders/*/{IDENTITY}"):
        with suppress(ValueError, KeyError, TypeError):
            found[file.parent] = KnownFolder.read(file)
    return dict(sorted(found.items(), key=lambda item: -item[1].seen_ns))
