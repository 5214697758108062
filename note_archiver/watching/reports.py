"""What the watcher tells a front end."""

import time
from dataclasses import dataclass, field
from typing import Literal

from note_archiver.events import Event


@dataclass(frozen=True)
class Decision(Event):
    path: str
    action: Literal["moved", "would move", "waits", "stays", "later", "undone"]  # "later" is tried again unprompted
    detail: str
    run: int | None = None
    for_good: bool = False
    is_doubtful: bool = False
    clock: str = field(default_factory=lambda: time.strftime("%H:%M:%S"))

    @property
    def verb(self) -> str:
        return "waits" if self.action == "later" else self.action

    def __str__(self) -> str:
        return f"{self.clock}  {self.verb:<5}  {self.path} {self.detail}"


@dataclass(frozen=True)
class Queues(Event):
    settling: dict[str, str]  # each note, and what it is waiting for
    review: dict[str, str]
