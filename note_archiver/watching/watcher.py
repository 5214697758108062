"""The watch loop: look, let notes settle, have them decided on, and sleep until something is due."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError, Cancelled, explain
from note_archiver.events import Confirm, Event, Notice, Progress, Report
from note_archiver.notes.scan import Version
from note_archiver.reasons.amounts import note_count
from note_archiver.reasons.stages import Stage
from note_archiver.reasons.watching import Unsettled, Waits, WatchNotice
from note_archiver.watching.auto_filer import AutoFiler
from note_archiver.watching.loose_notes import LooseNotes
from note_archiver.watching.model_batches import ModelBatches
from note_archiver.watching.reports import Action, Decision, Queues
from note_archiver.watching.settling import Settling, visibly_open
from note_archiver.watching.state_file import StateFile, Waiting

RESCAN = 30.0  # seconds between looks, in case events were lost
RETRY = 2.0
DEBOUNCE = 0.1  # lets a burst of events pass as one
SIGNAL_CHECK = 0.5  # on Windows, Ctrl-C is not heard during a wait
REFRESH_SHARE = 0.002  # of the time, spent looking through the folders for notes that were put there
BATCH = 100
UNSTOPPABLE = (Stage.MOVING, Stage.MOVING_BACK)


@dataclass(frozen=True)
class Options:
    dry_run: bool = False
    settle: float | None = None
    poll: bool = False
    ask_model: bool = False
    accept_unknown: bool = False


class Watcher:
    def __init__(self, folder: Path, options: Options, report: Report, confirm: Confirm, **flags: Any) -> None:
        self._options = options
        self._tell = report
        self._stop = threading.Event()
        self._wake = threading.Event()
        self._archiver = Archiver(folder, self._report, **flags)
        self._root = self._archiver.root
        self._loose = LooseNotes(self._archiver, self._wake, poll=options.poll)
        self._settling = Settling(self._loose.events.saves, options.settle)
        self._state = StateFile(self._archiver.state, read_only=options.dry_run)
        self._filer = AutoFiler(
            self._archiver, dry_run=options.dry_run, accept_unknown=options.accept_unknown, settle=options.settle
        )
        self._model = ModelBatches(self._archiver, self._state, options.settle, confirm) if options.ask_model else None
        self._last_seen: set[str] = set()
        self._refresh_due = 0.0
        self._is_closing = False
        self._last_told: dict[type[Event], Event] = {}

    def stop(self) -> None:
        """Safe from any thread. A move that has begun is finished."""
        self._stop.set()
        self._wake.set()

    def run(self) -> None:
        with self._alone(), suppress(Cancelled):
            self._start()
            while not self._stop.is_set():
                self._wake.clear()
                self._sleep(self._work_or_explain())
            self._is_closing = True
            with suppress(OSError, ArchiverError):
                self._filer.refresh()  # to know at the next start which notes were filed

    def _start(self) -> None:
        self._filer.start(self._state.old_holds)
        for path in self._filer.holds.ignored:
            self._state.waiting.pop(path, None)
        self._reconsider()
        loose = self._loose.look(self._filer.pipeline.survey.inboxes)
        for path, version in loose.items():
            hold = self._filer.holds.known.hold_on(path)
            if hold and hold.cause is Waits.FROM_BEFORE:  # these need no line each
                self._state.waiting[path] = Waiting(version, hold)
        self._state.save()
        self._last_seen = set(loose)
        self._refresh_due = time.monotonic() + RESCAN
        self._settling.see(self._state.undecided(loose), self._state.waiting, unobserved=True)
        if review := self._state.for_review():
            self._tell(Notice(WatchNotice.FOR_REVIEW(notes=note_count(len(review)))))
        cause = WatchNotice.WATCHING_DRY if self._options.dry_run else WatchNotice.WATCHING
        watching = cause(folder=self._root.name)
        engine = self._filer.pipeline.engine()
        if engine and engine.record:
            watching = WatchNotice.WITH_RECORD(watching=watching, record=engine.record)
        self._tell(Notice(watching))

    def _work_or_explain(self) -> float:
        try:
            pause = self._work()
        except Cancelled:
            return 0
        except (OSError, ArchiverError) as error:
            if self._root.is_dir():
                self._tell_once(Notice(WatchNotice.TROUBLE(problem=explain(error))))
            else:
                self._tell_once(Notice(WatchNotice.FOLDER_GONE(folder=str(self._root))))
            self._loose.observe_anew()
            return RETRY
        self._last_told.pop(Notice, None)
        return pause

    def _work(self) -> float:
        """Do what is due. Returns the seconds until something else may be."""
        if not self._loose.is_observed:
            self._filer.check_folder()
        loose = self._loose.look(self._filer.pipeline.survey.inboxes)
        ruled = self._filer.ruled
        needs_update = ruled.needs_update(self._loose.reached)
        if needs_update or self._last_seen - loose.keys() or time.monotonic() > self._refresh_due:
            self._refresh()
        self._last_seen = set(loose)
        undecided = self._state.undecided(loose | ruled.versions(self._loose.reached))
        has_new = bool(undecided.keys() - self._settling.arrivals.keys())
        self._settling.see(undecided, {*self._state.waiting, *ruled.entries})
        self._loose.events.keep_only(set(undecided))
        if settled := self._settled():
            self._decide({path: undecided[path] for path in settled})
            return 0
        left = self._settling.seconds_left().values()
        if has_new and min(left) > RETRY:
            self._filer.prepare()  # now, so that filing is quick once the note settles
            return 0
        self._tell_once(Queues(self._settling.reasons(), self._state.for_review()))
        pauses = [RESCAN, ruled.seconds_left(), *(max(seconds, DEBOUNCE) for seconds in left)]
        if self._state.is_missing_notes:
            pauses.append(RETRY)
        if self._model:
            pauses.append(self._model.ask_if_due())
        return min(pauses)

    def _refresh(self) -> None:
        started = time.monotonic()
        self._filer.refresh()
        self._refresh_due = started + (time.monotonic() - started) / REFRESH_SHARE
        self._reconsider()

    def _reconsider(self) -> None:
        """A doubtful note may have grown old enough for a rule."""
        for path, reason in self._state.for_review().items():
            if reason.cause in (Waits.UNSURE, Waits.NO_LIKENESS) and self._filer.has_come_of_age(path):
                del self._state.waiting[path]

    def _settled(self) -> list[str]:
        quiet = [path for path, seconds in self._settling.seconds_left().items() if seconds <= 0]
        candidates = quiet[: 2 * BATCH]
        busy = visibly_open(candidates, self._archiver.sandbox)
        for path in busy:
            self._settling.postpone(path, RETRY, Unsettled.OPEN())
        return [path for path in candidates if path not in busy][:BATCH]

    def _decide(self, settled: dict[str, Version]) -> None:
        try:
            for decision in self._filer.decide(settled):
                self._record(decision, settled[decision.path])
                if self._stop.is_set():
                    break
        finally:
            self._filer.holds.save()
            self._state.save()

    def _record(self, decision: Decision, version: Version) -> None:
        """Remember a decision, and tell it unless it is the same as the last on that note."""
        path = decision.path
        before = self._state.waiting.pop(path, None)
        if decision.action is Action.MOVED:
            is_news = True
            self._last_seen.discard(path)
            self._settling.forget(path)
        elif decision.action is Action.POSTPONED:
            is_news = self._settling.postpone(path, RESCAN, decision.reason)
        else:
            reason = decision.reason_for_review
            is_news = before is None or before.reason != reason
            self._state.waiting[path] = Waiting(version, reason, is_ignored=decision.reason == Waits.IGNORED())
        if is_news:
            self._tell(decision)
        if decision.is_doubtful and self._model:
            self._model.add(path)

    def _sleep(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not self._stop.is_set() and time.monotonic() < deadline:
            if self._wake.wait(min(SIGNAL_CHECK, deadline - time.monotonic())):
                self._stop.wait(DEBOUNCE)
                return

    def _tell_once(self, event: Event) -> None:
        if self._last_told.get(type(event)) != event:
            self._last_told[type(event)] = event
            self._tell(event)

    def _report(self, event: Event) -> None:
        """What the core reports. Its progress is shown only while starting, and is where work can be stopped."""
        if not isinstance(event, Progress):
            self._tell(event)
        elif self._stop.is_set() and not self._is_closing and event.stage.cause not in UNSTOPPABLE:
            raise Cancelled
        elif not self._refresh_due:
            self._tell(event)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        lock = FileLock(self._archiver.state / "watch.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout as error:
            raise ArchiverError(f"{self._root} is already being watched.") from error
        try:
            yield
        finally:
            self._loose.events.close()
            lock.release()
