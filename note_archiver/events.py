"""How the core talks to a front end. It never prints."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

from note_archiver.reasons import Reason

T = TypeVar("T")


class Event:
    """It prints as one line."""

    @property
    def is_warning(self) -> bool:
        return False


@dataclass(frozen=True)
class Progress(Event):
    stage: Reason
    done: int = 0
    total: int | None = None

    def __str__(self) -> str:
        if self.total:
            return f"{self.stage} {self.done:,}/{self.total:,}…"
        if self.done:
            return f"{self.stage} {self.done:,}…"
        return f"{self.stage}…"


@dataclass(frozen=True)
class Notice(Event):
    reason: Reason

    def __str__(self) -> str:
        return str(self.reason)


# A front end cancels work by raising `Cancelled` from its reporter.
Report = Callable[[Event], None]
Confirm = Callable[[str], bool]


def silent(event: Event) -> None:
    pass


def counted(items: Collection[T], stage: Reason, report: Report) -> Iterator[T]:
    """Yield the items, reporting progress at most ten times a second."""
    due = 0.0
    for done, item in enumerate(items):
        if monotonic() >= due:
            report(Progress(stage, done, len(items)))
            due = monotonic() + 0.1
        yield item


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
