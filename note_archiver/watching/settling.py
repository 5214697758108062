"""When a note's writer has finished with it."""

import time
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, replace

from note_archiver.notes.config import app_settings
from note_archiver.notes.names import base, folded, join, parent
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Version
from note_archiver.reasons import Reason
from note_archiver.reasons.watching import Unsettled

ARRIVED_WHOLE = 10.0
WRITTEN_IN_PLACE = 600.0  # most editors leave no sign that a note is open
EDITOR_MARKS = (".{}.swp", ".{}.swo", ".{}.kate-swp", ".#{}", "#{}#", ".~lock.{}#")


@dataclass
class Arrival:
    version: Version
    changed: float
    versions: int = 1
    in_place: bool = False
    postponed_until: float = 0.0
    why_postponed: Reason | None = None


class Settling:
    def __init__(self, saves: Callable[[str], int], settle: float | None) -> None:
        self._saves = saves
        self._short = ARRIVED_WHOLE if settle is None else settle
        self._long = WRITTEN_IN_PLACE if settle is None else settle
        self.arrivals: dict[str, Arrival] = {}

    def see(self, notes: Mapping[str, Version], known: Container[str], *, unobserved: bool = False) -> None:
        """A `known` note was here before and has been saved again.

        `unobserved` notes came while nobody watched, so only their age says whether they are finished."""
        now = time.monotonic()
        before = self.arrivals
        # A note that took over an inode may have been renamed. If it was not, it only waits longer.
        gone = {_file_id(arrival.version): arrival for path, arrival in before.items() if path not in notes}
        self.arrivals = {}
        for path, version in notes.items():
            arrival = before.get(path) or gone.pop(_file_id(version), None)
            if arrival is None and unobserved:
                age = max(0.0, time.time() - version.modified_ns / 1e9)
                arrival = Arrival(version, now - min(age, self._long - self._short), in_place=True)
            elif arrival is None:
                arrival = Arrival(version, now, in_place=path in known)
            elif arrival.version != version or path not in before:
                arrival = replace(arrival, version=version, changed=now, versions=arrival.versions + 1)
            self.arrivals[path] = arrival

    def forget(self, path: str) -> None:
        del self.arrivals[path]

    def postpone(self, path: str, seconds: float, reason: Reason | None) -> bool:
        """True if the reason is a new one."""
        arrival = self.arrivals[path]
        self.arrivals[path] = replace(arrival, postponed_until=time.monotonic() + seconds, why_postponed=reason)
        return reason != arrival.why_postponed

    def seconds_left(self) -> dict[str, float]:
        now = time.monotonic()
        return {
            path: max(arrival.changed + self._quiet_time(path), arrival.postponed_until) - now
            for path, arrival in self.arrivals.items()
        }

    def reasons(self) -> dict[str, Reason]:
        """What each note is waiting for."""
        return {
            path: arrival.why_postponed or Unsettled.NOT_QUIET(seconds=self._quiet_time(path))
            for path, arrival in self.arrivals.items()
        }

    def _quiet_time(self, path: str) -> float:
        """A slow copy changes many times but is saved once. Where saves cannot be seen, changes count."""
        arrival = self.arrivals[path]
        saves = self._saves(path) or arrival.versions
        return self._long if arrival.in_place or saves > 1 else self._short


def _file_id(version: Version) -> int | Version:
    """On some drives every inode is 0."""
    return version.inode or version


def visibly_open(paths: list[str], sandbox: Sandbox) -> set[str]:
    in_obsidian = set(map(folded, _open_files(app_settings(sandbox, ".obsidian/workspace.json"))))
    return {path for path in paths if folded(path) in in_obsidian or any(map(sandbox.exists, _lock_files(path)))}


def _lock_files(path: str) -> list[str]:
    name = base(path)
    names = [mark.format(name) for mark in EDITOR_MARKS]
    names += [f"~${name[replaced:]}" for replaced in range(3)]  # Word replaces up to two letters of a long name
    return [join(parent(path), lock) for lock in names]


def _open_files(node: object) -> Iterator[str]:
    """The notes in Obsidian's tabs. Side panes, such as backlinks, remember notes that are closed."""
    if isinstance(node, dict):
        state = node.get("state")
        if node.get("type") == "markdown" and isinstance(state, dict) and isinstance(state.get("file"), str):
            yield state["file"]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _open_files(child)
