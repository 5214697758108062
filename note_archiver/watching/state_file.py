"""`watch.json`: the notes that have been decided on, and the tokens spent today."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from note_archiver.errors import ArchiverError
from note_archiver.notes.scan import Version
from note_archiver.reasons import Reason
from note_archiver.reasons.watching import Waits
from note_archiver.state import write_atomically

FORMAT = 2
GRACE = 5.0  # an editor may take a note's name away for a moment while it saves


@dataclass(frozen=True)
class Waiting:
    """A note that was left loose. It is judged again when it changes."""

    version: Version
    reason: Reason | None  # None if it is not a note to sort, and so needs no review
    is_ignored: bool = False  # then its path is not stored


class StateFile:
    def __init__(self, state: Path, *, read_only: bool) -> None:
        self._file = state / "watch.json"
        self._read_only = read_only
        self.waiting: dict[str, Waiting] = {}
        self.old_holds: dict[str, Waiting] | None = None  # from format 1, which also listed the notes never to move
        self._spent: dict[str, int] = {}
        self._missing_since: dict[str, float] = {}
        try:
            self._load(json.loads(self._file.read_bytes()))
        except (OSError, ValueError, LookupError, TypeError, StopIteration):
            self.waiting = {}  # every loose note is judged again

    def _load(self, stored: dict[str, Any]) -> None:
        if stored["format"] > FORMAT:
            raise ArchiverError(f"{self._file} is from a newer note-archiver. Upgrade to use it.")
        self._spent = stored["spent"]
        rows = stored["waiting"]
        if stored["format"] == 1:
            self.waiting = {path: Waiting(Version(*row[0]), _reason_in(row[1])) for path, row in rows.items()}
            self.old_holds = {path: self.waiting[path] for path, (_, _, for_good) in rows.items() if for_good}
            return
        for path, (version, reason) in rows.items():
            self.waiting[path] = Waiting(Version(*version), Reason.restored(reason) if reason else None)

    def undecided(self, loose: Mapping[str, Version]) -> dict[str, Version]:
        """The loose notes that are new, or have changed since they were decided on."""
        now = time.monotonic()
        self._missing_since = {path: self._missing_since.get(path, now) for path in self.waiting.keys() - loose.keys()}
        gone = [path for path, since in self._missing_since.items() if now - since > GRACE]
        for path in gone:
            del self.waiting[path]
        if gone:
            self.save()
        decided = {path: waiting.version for path, waiting in self.waiting.items()}
        return {path: version for path, version in loose.items() if decided.get(path) != version}

    def for_review(self) -> dict[str, Reason]:
        present = {path: waiting for path, waiting in self.waiting.items() if path not in self._missing_since}
        return {path: waiting.reason for path, waiting in present.items() if waiting.reason}

    @property
    def is_missing_notes(self) -> bool:
        return bool(self._missing_since)

    @property
    def spent_today(self) -> int:
        return self._spent.get(_today(), 0)

    def spend(self, tokens: int) -> None:
        self._spent = {_today(): self.spent_today + tokens}
        self.save()

    def save(self) -> None:
        if self._read_only:
            return
        rows = {
            path: [waiting.version, waiting.reason.stored() if waiting.reason else None]
            for path, waiting in self.waiting.items()
            if not waiting.is_ignored
        }
        write_atomically(self._file, json.dumps({"format": FORMAT, "waiting": rows, "spent": self._spent}))


def _reason_in(words: str) -> Reason | None:
    """Format 1 stored a reason as its words, in brackets."""
    return Waits.RECORDED(words=words[1:-1]) if words else None


def _today() -> str:
    return time.strftime("%Y-%m-%d")
