"""Search for the TUI: the index is kept up in the background, and only the latest question is answered."""

import asyncio
import time
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Generic, TypeVar

from note_archiver.errors import Cancelled, explain
from note_archiver.events import Event, Progress
from note_archiver.tui.session import SessionWidget

if TYPE_CHECKING:
    from note_archiver.archiver import Searcher

T = TypeVar("T")
ENCODING = "Words are found already. Meaning joins in as the notes are read…"
SLICE = 0.5  # seconds of encoding, between which it may be paused
QUIET = 0.7  # seconds after a key in which nothing is encoded, so that the search has the processor


class Latest(Generic[T]):
    """Work in a thread, one piece at a time. What is asked meanwhile replaces all that was asked before."""

    def __init__(self, owner: SessionWidget, show: Callable[[T], None]) -> None:
        self._owner = owner
        self._show = show
        self._wanted: Callable[[], T] | None = None

    @property
    def is_busy(self) -> bool:
        return self._wanted is not None

    def ask(self, work: Callable[[], T]) -> None:
        is_idle = not self.is_busy
        self._wanted = work
        if is_idle:
            self._owner.run_worker(self._run(), group="search")

    async def _run(self) -> None:
        while work := self._wanted:
            try:
                result = await asyncio.to_thread(work)
                if self._wanted is work and self._owner.is_attached:
                    self._show(result)
            except Exception as error:  # even a fault of ours must not take the app down
                self._owner.say(explain(error), error=True)
            if self._wanted is work:
                self._wanted = None


class Finder:
    """Words are searched as soon as the notes are indexed. Meaning joins in for as long as a search is on screen."""

    def __init__(self, owner: SessionWidget) -> None:
        self.listeners: list[Callable[[bool], None]] = []  # told whether results may have changed, or only the status
        self.status = ""
        self.is_ready = False
        self._owner = owner
        self._must_refresh = False
        self._must_encode = False
        self._is_running = False
        self._is_closed = False
        self._quiet_until = 0.0

    @cached_property
    def searcher(self) -> "Searcher":
        """Only `_keep_up` may be the first to ask, since it is slow to import."""
        return self._owner.session.archiver(self._report).searcher

    @property
    def is_busy(self) -> bool:
        return self._is_running

    def refresh(self) -> None:
        self._must_refresh = True
        self._must_encode = True
        if not self._is_running:
            self._is_running = True
            self._owner.run_worker(self._keep_up(), group="search")

    def give_way(self) -> None:
        self._quiet_until = time.monotonic() + QUIET

    def pause(self) -> None:
        self._must_encode = False

    def close(self) -> None:
        self._is_closed = True

    async def _keep_up(self) -> None:
        try:
            while self._must_refresh or self._must_encode:
                if self._must_refresh:
                    self._must_refresh = False
                    await asyncio.to_thread(lambda: self.searcher.refresh())
                    self.is_ready = True
                elif time.monotonic() < self._quiet_until:
                    await asyncio.sleep(0.1)
                    continue
                elif await asyncio.to_thread(self.searcher.encode, SLICE) and not self._must_refresh:
                    self._must_encode = False
                remarks = " ".join(map(str, self.searcher.remarks()))
                self._tell(ENCODING if self._must_encode else remarks, has_news=True)
        except Exception as error:  # even a fault of ours must not take the app down
            self._tell(explain(error), has_news=False)
        self._is_running = False

    def _report(self, event: Event) -> None:
        """From the thread."""
        if self._is_closed:
            raise Cancelled
        if isinstance(event, Progress) and not self.is_ready:
            self._owner.call_later(self._show_progress, str(event))

    def _show_progress(self, stage: str) -> None:
        if not self.is_ready:
            self._tell(stage, has_news=False)

    def _tell(self, status: str, *, has_news: bool) -> None:
        self.status = status
        if not self._is_closed:
            for listener in self.listeners:
                listener(has_news)
