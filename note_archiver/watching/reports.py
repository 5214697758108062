"""What the watcher tells a front end."""

import time
from dataclasses import dataclass, field
from enum import Enum, auto

from note_archiver.events import Event
from note_archiver.reasons import Reason
from note_archiver.reasons.watching import Waits


class Action(Enum):
    MOVED = auto()
    WOULD_MOVE = auto()
    WAITS = auto()  # for review
    STAYS = auto()  # it is not a note to sort
    POSTPONED = auto()  # it is tried again unprompted
    UNDONE = auto()


VERBS = {
    Action.MOVED: "moved",
    Action.WOULD_MOVE: "would move",
    Action.WAITS: "waits",
    Action.STAYS: "stays",
    Action.POSTPONED: "waits",
    Action.UNDONE: "undone",
}


@dataclass(frozen=True)
class Decision(Event):
    path: str
    action: Action
    reason: Reason | None = None
    target: str | None = None
    run: int | None = None
    is_doubtful: bool = False  # only the engine's doubt keeps it, so a model might help
    clock: str = field(default_factory=lambda: time.strftime("%H:%M:%S"))

    @property
    def verb(self) -> str:
        return VERBS[self.action]

    @property
    def detail(self) -> str:
        why = str(self.reason or "sure")
        if self.run:
            why += f", run {self.run}"
        return f"→ {self.target} ({why})" if self.target else f"({why})"

    @property
    def reason_for_review(self) -> Reason | None:
        if self.action is Action.WOULD_MOVE:
            return Waits.WOULD_MOVE(path=str(self.target))
        return self.reason if self.action is Action.WAITS else None

    def __str__(self) -> str:
        return f"{self.clock}  {self.verb:<5}  {self.path} {self.detail}"


@dataclass(frozen=True)
class Queues(Event):
    """Each note that is waiting, and why."""

    settling: dict[str, Reason]
    review: dict[str, Reason]
