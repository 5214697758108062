"""Knowing a notes folder again after it was renamed, restored or synced, without writing a mark in it."""

import json
import os
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from note_archiver.file_id import created_ns

SAMPLED_FILES = 40
SEARCHED_FILES = 20_000
ENOUGH = 0.5  # the share of the samples that a restored folder must hold


class Match(IntEnum):
    NONE = 0
    MOVED_HERE = 1  # the same files, and they are gone from where they were
    RESTORED = 2  # the same files at the same path


class Sample(NamedTuple):
    name: str  # hashed, since the file may be an ignored one
    size: int
    modified: int  # in seconds, which most copies keep


@dataclass(frozen=True)
class KnownFolder:
    """A folder as it was last seen."""

    path: str
    inode: int
    created: int | None
    samples: list[Sample]
    top_names: list[str] | None  # what the first release kept in place of the last two
    seen_ns: int

    @classmethod
    def read(cls, file: Path) -> "KnownFolder":
        stored = json.loads(file.read_bytes())
        samples = [Sample(*sample) for sample in stored.get("samples", [])]
        seen_ns = file.stat().st_mtime_ns
        return cls(stored["path"], stored["inode"], stored.get("created"), samples, stored.get("names"), seen_ns)


class PresentFolder:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._inode = root.stat().st_ino
        self._created = _creation_time(root)

    def stored(self) -> str:
        samples = list(islice(_files(self._root), SAMPLED_FILES))
        return json.dumps({"path": str(self._root), "inode": self._inode, "created": self._created, "samples": samples})

    def recognise(self, known: dict[Path, KnownFolder]) -> Path | None:
        """The key of the known folder that this is. The cheap test comes first, since it nearly always decides."""
        for key, folder in known.items():
            if self._is_same_directory(folder):
                return key
        matches = {key: self._match_by_contents(folder) for key, folder in known.items()}
        best = max(matches, key=matches.__getitem__, default=None)
        return best if best and matches[best] else None

    def _is_same_directory(self, known: KnownFolder) -> bool:
        if known.inode != self._inode or self._created is None:
            return False
        if not self._inode and known.path != str(self._root):
            return False
        if known.top_names is not None:
            return self._created <= known.seen_ns  # else its inode was reused
        return self._created == known.created

    def _match_by_contents(self, known: KnownFolder) -> Match:
        has_same_inode = bool(self._inode) and known.inode == self._inode
        if known.path == str(self._root):
            return Match.RESTORED if self._fits_its_place(known, has_same_inode) else Match.NONE
        old_root = Path(known.path)
        is_gone = os.path.isdir(old_root.parent) and not os.path.lexists(old_root)  # and not just unplugged
        may_have_moved = has_same_inode or (is_gone and known.top_names is None)
        if may_have_moved and self._share_of_files(known, loosely=False) >= ENOUGH:
            return Match.MOVED_HERE
        return Match.NONE

    def _fits_its_place(self, known: KnownFolder, has_same_inode: bool) -> bool:
        """The surer it is that the directory was replaced, the more its files must prove."""
        has_times = self._created is not None and (known.created is not None or known.top_names is not None)
        if has_times or known.inode != self._inode:
            return self._share_of_files(known, loosely=False) >= ENOUGH
        if not known.samples and not known.top_names:
            return True
        share = self._share_of_files(known, loosely=True)
        return share > 0 if has_same_inode else share >= ENOUGH

    def _share_of_files(self, known: KnownFolder, loosely: bool) -> float:
        """Of its samples, in any subfolder, since a run may have moved them. `loosely` allows edits and renames."""
        if known.top_names is not None:
            telling = [name for name in known.top_names if name.lower() not in ("inbox", "收件箱")]
            return sum(os.path.lexists(self._root / name) for name in telling) / max(len(telling), 1)
        names = {file.name for file in self._contents}
        sized = {(file.name, file.size) for file in self._contents}
        dated = {(file.size, file.modified) for file in self._contents}
        count = 0
        for name, size, modified in known.samples:
            is_changed = name in names or (size, modified) in dated
            if (name, size) in sized or (loosely and is_changed):
                count += 1
        return count / max(len(known.samples), 1)

    @cached_property
    def _contents(self) -> list[Sample]:
        return list(islice(_files(self._root), SEARCHED_FILES))


def _creation_time(root: Path) -> int | None:
    """A drive that keeps none may give the time of the last change in its place, except on Linux."""
    created = created_ns(str(root))
    is_made_up = sys.platform != "linux" and created == root.stat().st_mtime_ns
    return None if is_made_up else created


def _files(root: Path) -> Iterator[Sample]:
    """The shallowest first. None is opened."""
    waiting = deque([str(root)])
    while waiting:
        with suppress(OSError), os.scandir(waiting.popleft()) as entries:
            for entry in entries:
                if entry.name.startswith((".", "ARCHIVE_PLAN")):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
                else:
                    info = entry.stat(follow_symlinks=False)
                    name = blake2b(os.fsencode(entry.name), digest_size=8).hexdigest()
                    yield Sample(name, info.st_size, int(info.st_mtime))
