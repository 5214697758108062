"""What the planner wrote in a plan. Whatever differs from this in the file is the user's.

It is kept with the history and not in the cache, and is found by the plan's stamp.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from note_archiver.plan.model import Proposal, Scope
from note_archiver.state import keep_newest, private, write_atomically

FORMAT = 1
KEPT = 30


class Written(NamedTuple):
    """A note's line, as the planner wrote it."""

    folder: str
    ticked: bool
    checksum: int


@dataclass(frozen=True)
class Baseline:
    """The empty one is that of a plan typed from nothing."""

    lines: Mapping[str, Written] = field(default_factory=dict)  # by path; the user's own lines are not here
    headings: Mapping[str, bool] = field(default_factory=dict)  # every folder, and whether the user named it
    prose: frozenset[str] = frozenset()  # the planner's other headings and sentences
    seen: frozenset[str] = frozenset()  # notes that were considered and have no line of the planner's
    proposals: Mapping[str, Proposal] = field(default_factory=dict)
    is_closed: bool = False
    everything: bool = False  # the options that the plan was made with
    rename: bool = False
    archive: bool = False
    older_than: str = ""

    def continued(self, scope: Scope) -> Scope:
        """With the options that the plan was made with."""
        return replace(
            scope,
            everything=scope.everything or self.everything,
            rename=scope.rename or self.rename,
            archive=scope.archive or self.archive,
            older_than=scope.older_than or self.older_than,
        )


class Baselines:
    def __init__(self, state: Path) -> None:
        self._directory = state / "baselines"

    def load(self, stamp: str) -> Baseline | None:
        """None if there is none, as on another machine. Then no line is taken for the planner's."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            stored = json.loads((self._directory / f"{stamp}.json").read_bytes())
            if stored.pop("format") == FORMAT:
                stored["lines"] = {path: Written(*line) for path, line in stored["lines"].items()}
                stored["proposals"] = {path: Proposal(*each) for path, each in stored["proposals"].items()}
                stored["prose"] = frozenset(stored["prose"])
                stored["seen"] = frozenset(stored["seen"])
                return Baseline(**stored)
        return None

    def save(self, stamp: str, baseline: Baseline) -> None:
        stored = {"format": FORMAT, **vars(baseline), "prose": list(baseline.prose), "seen": list(baseline.seen)}
        write_atomically(private(self._directory) / f"{stamp}.json", json.dumps(stored))
        keep_newest(self._directory, KEPT)
