"""When a note's writer has finished with it."""

import time
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass

from note_archiver.notes.config import app_settings
from note_archiver.notes.names import base, join, parent
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Version

ARRIVED_WHOLE = 10.0
WRITTEN_IN_PLACE = 600.0  # most editors leave no sign that a note is open
EDITOR_MARKS = (".{}.swp", ".{}.swo", ".{}.kate-swp", ".#{}", "#{}#", ".~lock.{}#", "~${}")


@dataclass
class Arrival:
    version: Version
    changed: float
    versions: int = 1
    in_place: bool = False


class Settling:
    def __init__(self, saves: Callable[[str], int], settle: float | None) -> None:
        self._saves = saves
        self._short, self._long = (ARRIVED_WHOLE, WRITTEN_IN_PLACE) if settle is None else (settle, settle)
        self.arrivals: dict[str, Arrival] = {}

    def see(self, notes: Mapping[str, Version], known: Container[str], *, unobserved: bool = False) -> None:
        """A `known` note was here before and has been saved again.

        `unobserved` notes came while nobody watched, so only their age says whether they are finished."""
        now, before = time.monotonic(), self.arrivals
        by_inode = {arrival.version.inode: arrival for path, arrival in before.items() if path not in notes}
        self.arrivals = {}
        for path, version in notes.items():
            arrival = before.get(path) or by_inode.pop(version.inode, None)
            if arrival is None:
                age = min(max(0.0, time.time() - version.modified_ns / 1e9), self._long - self._short)
                arrival = (
                    Arrival(version, now - age, in_place=True)
                    if unobserved
                    else Arrival(version, now, in_place=path in known)
                )
            elif arrival.version != version or path not in before:
                arrival.version, arrival.changed, arrival.versions = version, now, arrival.versions + 1
            self.arrivals[path] = arrival

    def seconds_left(self) -> dict[str, float]:
        now = time.monotonic()
        return {path: arrival.changed + self._quiet(path, arrival) - now for path, arrival in self.arrivals.items()}

    def describe(self, path: str) -> str:
        return f"until it is quiet for {self._quiet(path, self.arrivals[path]):g} seconds"

    def _quiet(self, path: str, arrival: Arrival) -> float:
        """A slow copy changes many times but is saved once. Where saves cannot be seen, changes count."""
        return self._long if arrival.in_place or (self._saves(path) or arrival.versions) > 1 else self._short


def visibly_open(paths: list[str], sandbox: Sandbox) -> set[str]:
    in_obsidian = set(_open_files(app_settings(sandbox, ".obsidian/workspace.json")))
    return {
        path
        for path in paths
        if path in in_obsidian
        or any(sandbox.exists(join(parent(path), mark.format(base(path)))) for mark in EDITOR_MARKS)
    }


def _open_files(node: object) -> Iterator[str]:
    """The notes in Obsidian's tabs. Side panes, such as backlinks, remember notes that are closed."""
    if isinstance(node, dict):
        state = node.get("state")
        if node.get("type") == "markdown" and isinstance(state, dict) and isinstance(state.get("file"), str):
            yield state["file"]
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from _open_files(child)
