"""The watch loop."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError, Cancelled, explain
from note_archiver.events import Confirm, Event, Notice, Progress, Report, plural
from note_archiver.notes.names import PLAN_NAME, base
from note_archiver.notes.note import is_note
from note_archiver.notes.scan import Version, scan
from note_archiver.notes.survey import inboxes
from note_archiver.reasons.stages import Stage
from note_archiver.state import folder_state
from note_archiver.watching.clerk import Clerk
from note_archiver.watching.hints import Hints
from note_archiver.watching.memory import Memory, Waiting
from note_archiver.watching.reports import Decision, Queues
from note_archiver.watching.second_opinion import SecondOpinion
from note_archiver.watching.settling import Settling, visibly_open

RESCAN = 30.0
RETRY = 2.0
BREATH = 0.1  # lets a burst of events pass as one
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
        self._options, self._tell = options, report
        self._stop, self._wake = threading.Event(), threading.Event()
        self._archiver = Archiver(folder, self._report, **flags)
        self._root = self._archiver.root
        self._hints = Hints(self._root, self._wake)
        self._settling = Settling(self._hints.saves, options.settle)
        self._memory = Memory(self._archiver.state, keep=not options.dry_run)
        self._clerk = Clerk(self._archiver, dry_run=options.dry_run, accept_unknown=options.accept_unknown)
        self._opinion = (
            SecondOpinion(self._archiver, self._memory, options.settle, confirm) if options.ask_model else None
        )
        self._listening: tuple[int, list[str]] | None = None
        self._postponed: dict[str, tuple[float, str]] = {}
        self._said: dict[str, object] = {}

    def stop(self) -> None:
        """Safe from any thread or a signal handler. A move that has begun is finished."""
        self._stop.set()
        self._wake.set()

    def run(self) -> None:
        with self._alone():
            self._start()
            while not self._stop.is_set():
                self._wake.clear()
                try:
                    pause = self._look()
                    self._said.pop("trouble", None)
                except Cancelled:
                    raise
                except (OSError, ArchiverError) as error:
                    trouble = explain(error) if self._root.is_dir() else f"{self._root} is gone."
                    self._say_once("trouble", Notice(f"{trouble} Waiting for that to change."))
                    self._listening, pause = None, RETRY
                if self._wake.wait(pause):
                    self._stop.wait(BREATH)

    def _start(self) -> None:
        self._clerk.catch_up()
        found = self._clerk.survey
        if not found.folders and not self._archiver.settings.rules:
            raise ArchiverError("There are no folders to file into yet. Make a plan and apply it first.")
        loose = self._loose()
        if self._memory.is_first_start:
            self._memory.waiting = {
                path: Waiting(v, "(was here before watching began)", True) for path, v in loose.items()
            }
            self._memory.save()
        self._settling.see(self._memory.undecided(loose), self._memory.waiting, unobserved=True)
        if count := len(self._review()):
            self._tell(Notice(f"Left for review: {plural(count, 'note')}."))
        record = (self._clerk.engine and self._clerk.engine.record) or ""
        self._tell(Notice(f"Watching {self._root.name}{' (dry run)' * self._options.dry_run}. {record}".strip()))

    def _look(self) -> float:
        """Do what is due. Returns the seconds until something else may be."""
        known = set(self._settling.arrivals)
        self._settling.see(undecided := self._memory.undecided(self._loose()), self._memory.waiting)
        self._hints.keep_only(set(undecided))
        now, left = time.monotonic(), self._settling.seconds_left()
        self._postponed = {path: entry for path, entry in self._postponed.items() if path in undecided}
        left |= {path: max(left[path], until - now) for path, (until, _) in self._postponed.items()}
        ripe = [path for path, seconds in left.items() if seconds <= 0]
        busy = visibly_open(ripe[: 2 * BATCH], self._archiver.sandbox)
        self._postponed |= dict.fromkeys(busy, (now + RETRY, "open in an editor"))
        due = {path: undecided[path] for path in islice((p for p in ripe[: 2 * BATCH] if p not in busy), BATCH)}
        if due:
            self._decide(due)
            return 0
        if undecided.keys() - known and min(left.values()) > RETRY:
            self._clerk.catch_up()  # now, so that filing is quick once the note settles
            return 0
        settling = {path: self._postponed.get(path, (0, self._settling.describe(path)))[1] for path in undecided}
        self._say_once("queues", Queues(settling, self._review()))
        pauses = [RESCAN, *(max(seconds, BREATH) for seconds in left.values())]
        pauses += [RETRY] * self._memory.is_missing_notes + ([self._opinion.ask_if_due()] if self._opinion else [])
        return min(pauses)

    def _decide(self, due: dict[str, Version]) -> None:
        try:
            for decision in self._clerk.decide(due):
                self._note_down(decision, due[decision.path])
                if self._stop.is_set():
                    break
        finally:
            self._memory.save()

    def _note_down(self, decision: Decision, version: Version) -> None:
        path = decision.path
        before = self._memory.waiting.pop(path, None)
        said = before.reason if before else self._postponed.get(path, (0, ""))[1]
        if decision.action == "later":
            self._postponed[path] = (time.monotonic() + RESCAN, decision.detail)
        elif decision.action != "moved":
            reason = "" if decision.action == "stays" else decision.detail
            self._memory.waiting[path] = Waiting(version, reason, decision.for_good)
        if decision.detail != said and not (before and decision.action == "stays" and not said):
            self._tell(decision)
        if decision.is_doubtful and self._opinion:
            self._opinion.add(path)

    def _loose(self) -> dict[str, Version]:
        """A quick look at the top and the inboxes, with the observer kept on them."""
        inode, sandbox = self._root.stat().st_ino, self._archiver.sandbox
        named = self._archiver.settings.inbox
        listing = scan(sandbox, only=[*self._clerk.survey.inboxes, *named])
        now_inboxes = self._clerk.survey.inboxes = inboxes(self._archiver.settings, listing)
        if self._listening != (inode, now_inboxes):
            if folder_state(self._root) != self._archiver.state:
                raise ArchiverError(f"{self._root} is another folder now.")
            self._listen(now_inboxes)
            self._listening = (inode, now_inboxes)
            return self._loose()  # whatever came before the observer began
        is_loose = self._clerk.survey.is_loose
        return {
            path: v for path, v in listing.files.items() if is_note(path) and is_loose(path) and base(path) != PLAN_NAME
        }

    def _listen(self, folders: list[str]) -> None:
        try:
            self._hints.listen(folders, poll=self._options.poll)
        except OSError as error:
            self._tell(Notice(f"The system gives no file events ({explain(error)}), so the folder is polled."))
            self._hints.listen(folders, poll=True)

    def _review(self) -> dict[str, str]:
        return {path: entry.reason for path, entry in self._memory.waiting.items() if entry.reason}

    def _say_once(self, topic: str, event: Event) -> None:
        if self._said.get(topic) != event:
            self._said[topic] = event
            self._tell(event)

    def _report(self, event: Event) -> None:
        if self._stop.is_set() and isinstance(event, Progress) and event.stage.cause not in UNSTOPPABLE:
            raise Cancelled
        if not isinstance(event, Progress) or self._listening is None:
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
        except Cancelled:
            pass
        finally:
            self._hints.close()
            lock.release()
