"""Keeps the plan sorted around the user's decisions, in the background, and says what came of each."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from note_archiver.errors import Cancelled, explain
from note_archiver.events import Event, Progress, Report, plural
from note_archiver.plan.versions import Revision
from note_archiver.reasons.stages import Stage
from note_archiver.tui.news import News, outcome
from note_archiver.tui.opening import Opened
from note_archiver.tui.session import SessionWidget


class Update(Enum):
    NEWS = auto()  # the plan is as it was
    EDITED = auto()
    SORTED = auto()
    RESHAPED = auto()  # whole folders came or went


@dataclass(frozen=True)
class Reshaping:
    """A step that the engine takes for the user, such as a split."""

    done: str  # what to say afterwards
    work: Callable[[], Revision] = field(compare=False)


class Resorter:
    """Only `wait` is for other threads. One piece of work runs at a time, and is redone if the plan has gone on."""

    def __init__(self, owner: SessionWidget, opened: Opened) -> None:
        self.steering = opened.steering
        self.editor = opened.steering.editor
        self.listeners: list[Callable[[Update], None]] = []
        self.news = News()
        self.last: Revision | None = None  # what the latest step led to
        self.has_studied = False
        self._owner = owner
        self._reshapings: deque[Reshaping] = deque()
        self._deed = ""  # the edit that the next re-sort follows from
        self._must_sort = False
        self._must_look = False  # that is, sort without writing
        self._has_hand_edit = False
        self._is_running = False
        self._is_closed = False
        self._delay = 0.0
        self._settled = threading.Event()
        self._settled.set()
        opened.archiver.report_to(self._report)

    @property
    def is_busy(self) -> bool:
        return self._is_running

    def look(self) -> None:
        """Find the questions, and leave the file alone."""
        self._must_look = bool(self.editor.folders)
        self._start()

    def edited(self, deed: str, *, delay: float = 0) -> None:
        """The editor has saved a decision. With a `delay`, a run of quick ones costs only one re-sort."""
        self._deed = deed
        self._delay = delay
        self._must_sort = True
        self._has_hand_edit = False
        self.last = None
        self._start()
        self._tell(Update.EDITED, News(deed, "" if self.editor.is_for_archiving else "Sorting…"))

    def added(self, deed: str) -> None:
        """The editor has saved a line for a note that was not being sorted, so nothing follows from it."""
        self.last = None
        self._tell(Update.EDITED, News(deed))

    def reshape(self, reshaping: Reshaping, *, may_repeat: bool = False) -> None:
        if may_repeat or reshaping not in self._reshapings:
            self._reshapings.append(reshaping)
            self._start()
            self._tell(Update.NEWS, News(outcome="Sorting…"))

    def step_back(self) -> bool:
        """Take back the last step with all that followed, or call it off if it is still to come."""
        self.follow_file()
        if self._reshapings:
            self._reshapings.pop()
        elif self.editor.step_back():
            self._must_sort = self.editor.state.needs_sorting
            self._must_look = bool(self.editor.folders) and not self.editor.state.questions
        else:
            return False
        self._deed = "Took back the last step."
        self.last = None
        self._start()
        self._tell(Update.EDITED, News(self._deed))
        return True

    def follow_file(self) -> None:
        """Show an edit made by hand. Nothing is written while the user may still be typing there."""
        if self.editor.reload():
            self._must_sort = False
            self._has_hand_edit = True
            self._reshapings.clear()
            self.last = None
            self.look()
            self._tell(Update.EDITED, News("The plan was edited."))

    def user_is_back(self) -> None:
        if self._has_hand_edit and self.editor.folders:
            self.edited("Sorted around your edit of the plan.")

    def wait(self, report: Report) -> None:
        """Until nothing more will be written to the plan."""
        while not self._settled.wait(0.05):
            report(Progress(Stage.WRITING_PLAN()))

    def close(self) -> None:
        self._is_closed = True
        self._settled.set()

    @property
    def will_write(self) -> bool:
        return not self._is_closed and (self._must_sort or bool(self._reshapings))

    def _start(self) -> None:
        if self.will_write:
            self._settled.clear()
        else:
            self._settled.set()
        if not self._is_running:
            self._is_running = True
            self._owner.run_worker(self._run(), group="resort")

    async def _run(self) -> None:
        while self.will_write or (self._must_look and not self._is_closed):
            if self._delay:
                delay = self._delay
                self._delay = 0
                await asyncio.sleep(delay)
                continue
            await self._work()
            if not self.will_write:
                self._settled.set()
        self._is_running = False

    async def _work(self) -> None:
        reshaping = self._reshapings[0] if self._reshapings else None
        try:
            revision = await asyncio.to_thread(reshaping.work if reshaping else self.steering.resort)
            self.has_studied = True
            if not self._is_closed:
                self.follow_file()
                self._take(revision, reshaping)
        except Exception as error:  # even a fault of ours must not take the app down
            if reshaping is None:
                self._must_sort = False
                self._must_look = False
            elif self._is_next(reshaping):
                self._reshapings.popleft()
            self.has_studied = True
            self._tell(Update.NEWS, News(outcome=explain(error), is_failure=True))

    def _is_next(self, reshaping: Reshaping) -> bool:
        return bool(self._reshapings) and self._reshapings[0] is reshaping

    def _take(self, revision: Revision, reshaping: Reshaping | None) -> None:
        if reshaping:
            if self._is_next(reshaping) and self.editor.take(revision):
                self._reshapings.popleft()
                self._taken(Update.RESHAPED, reshaping.done, revision)
        elif self._must_sort:
            if self.editor.take(revision):
                self._taken(Update.SORTED, self._deed, revision)
        elif self.editor.learn(revision):
            self._must_look = False
            self._tell(Update.EDITED, self._offer(revision))

    def _taken(self, update: Update, deed: str, revision: Revision) -> None:
        self._must_sort = False
        self._must_look = False
        self._has_hand_edit = False
        self.last = revision
        self._tell(update, outcome(deed, revision))

    def _offer(self, revision: Revision) -> News:
        if not revision.followed:
            return News(self.news.deed)
        notes = plural(len(revision.followed), "note")
        if self._has_hand_edit:
            return News(self.news.deed, f"{notes} will follow at your next key here.")
        return News(outcome=f"{notes} could follow from the plan as it stands.", keys=(("g", "sort them"),))

    def _report(self, event: Event) -> None:
        """From the thread, while it studies the notes of a resumed plan."""
        if self._is_closed:
            raise Cancelled
        if isinstance(event, Progress) and not self.has_studied:
            self._owner.call_later(self._show_progress, str(event))

    def _show_progress(self, stage: str) -> None:
        if not self.has_studied:
            self._tell(Update.NEWS, News(self.news.deed, stage))

    def _tell(self, update: Update, news: News) -> None:
        self.news = news
        if not self._is_closed:
            for listener in self.listeners:
                listener(update)
