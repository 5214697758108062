"""What the watcher remembers between starts."""

import json
import time
from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from note_archiver.errors import ArchiverError
from note_archiver.notes.scan import Version
from note_archiver.state import write_atomically

FORMAT = 1
GRACE = 5.0  # an editor may take a note's name away for a moment while it saves


@dataclass(frozen=True)
class Waiting:
    """A note that was left for review."""

    version: Version
    reason: str
    for_good: bool = False  # else it is judged again when it changes


class Memory:
    def __init__(self, state: Path, *, keep: bool) -> None:
        self._file, self._keep = state / "watch.json", keep
        self.waiting: dict[str, Waiting] = {}
        self._spent: dict[str, int] = {}
        self._missing_since: dict[str, float] = {}
        try:
            saved = json.loads(self._file.read_bytes())
            if saved["format"] > FORMAT:
                raise ArchiverError(f"{self._file} is from a newer note-archiver. Upgrade to use it.")
            self.waiting = {
                path: Waiting(Version(*version), *rest) for path, (version, *rest) in saved["waiting"].items()
            }
            self._spent, self.is_first_start = saved["spent"], False
        except (OSError, ValueError, LookupError, TypeError):
            self.is_first_start = True  # the safe side: every loose note will wait

    def undecided(self, loose: Mapping[str, Version]) -> dict[str, Version]:
        """The loose notes that need a decision. A renamed note keeps the one that it had."""
        now, gone = time.monotonic(), self.waiting.keys() - loose.keys()
        renamed = {self.waiting[path].version: path for path in gone}
        before = dict(self.waiting)
        for path, version in loose.items():
            if path not in self.waiting and version in renamed:
                self.waiting[path] = self.waiting.pop(renamed.pop(version))
            elif path in self.waiting and self.waiting[path].for_good:
                self.waiting[path] = replace(self.waiting[path], version=version)
        self._missing_since = {path: self._missing_since.get(path, now) for path in gone & self.waiting.keys()}
        for path, since in self._missing_since.items():
            if now - since > GRACE:
                del self.waiting[path]
        if self.waiting != before:
            self.save()
        return {path: v for path, v in loose.items() if path not in self.waiting or self.waiting[path].version != v}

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
        if self._keep:
            waiting = {path: astuple(entry) for path, entry in self.waiting.items()}
            write_atomically(self._file, json.dumps({"format": FORMAT, "waiting": waiting, "spent": self._spent}))


def _today() -> str:
    return time.strftime("%Y-%m-%d")
