"""A run, as the history lists it and as undo needs it."""

import time
from dataclasses import dataclass, field
from typing import Literal

from note_archiver.file_id import FileId
from note_archiver.moving.changes import Changes, Move
from note_archiver.moving.fingerprint import Fingerprint

State = Literal["applying", "applied", "undoing", "partly undone", "undone"]
Origin = Literal["plan", "watch"]
Phase = Literal["apply", "undo"]


@dataclass(frozen=True)
class Run:
    id: int
    time: float
    origin: Origin
    state: State
    summary: str  # worded when the journal is read

    @property
    def is_cut_short(self) -> bool:
        return self.state in ("applying", "undoing")

    @property
    def when(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(self.time))

    @property
    def status(self) -> str:
        return {"applying": "interrupted", "undoing": "undo interrupted"}.get(self.state, self.state)


@dataclass
class Record:
    """All that the journal knows of one run."""

    run: Run
    applied: Changes
    tried: Changes  # the steps of earlier undos, which may not all have been made
    fingerprints: dict[Move, Fingerprint] = field(default_factory=dict)  # the first release kept none
    sent_back_to: dict[str, str] = field(default_factory=dict)  # by a move's target: where an undo last sent it
    remaining: set[str] | None = None  # the targets that the last finished undo had to leave
    new_ids: dict[FileId, FileId] = field(default_factory=dict)  # an edit of ours gives a file a new id

    @property
    def may_be_torn(self) -> bool:
        """Only the first release edited in place."""
        return self.run.is_cut_short and not self.fingerprints

    def is_settled(self, move: Move) -> bool:
        return self.remaining is not None and move.target not in self.remaining

    def ids_of(self, move: Move) -> list[FileId]:
        """Every id that the moved file is known to have had."""
        ids: list[FileId] = []
        id = self.fingerprints[move].id if move in self.fingerprints else None
        while id and id not in ids:
            ids.append(id)
            id = self.new_ids.get(id)
        return ids
