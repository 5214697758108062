"""Doubtful notes, put to the model in batches. Its answer is a plan, which only the user applies."""

import math
import time

from note_archiver.agent.endpoint import Endpoint, obtain_consent
from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError, Cancelled
from note_archiver.events import Confirm, Notice
from note_archiver.plan.model import Scope
from note_archiver.reasons import Reason
from note_archiver.reasons.amounts import note_count
from note_archiver.reasons.watching import WatchNotice
from note_archiver.watching.state_file import StateFile

BATCH = 10
GATHER_SECONDS = 900.0
USEFUL_TOKENS = 8000  # less would not finish a run
RUN_TOKENS = 90_000  # about the most that a run uses


class ModelBatches:
    def __init__(self, archiver: Archiver, state: StateFile, settle: float | None, confirm: Confirm) -> None:
        settings = archiver.settings
        if not settings.model:
            raise ArchiverError("--ask-model needs a model. Name one with --model.")
        obtain_consent(Endpoint.of(settings), archiver.state, min(settings.daily_tokens, RUN_TOKENS), confirm)
        self._archiver = archiver
        self._state = state
        self._gather = GATHER_SECONDS if settle is None else 2 * settle
        self._since: dict[str, float] = {}

    def add(self, path: str) -> None:
        self._since.setdefault(path, time.monotonic())

    def ask_if_due(self) -> float:
        """Returns the seconds until it may be due."""
        self._since = {path: since for path, since in self._since.items() if path in self._state.waiting}
        left = min(self._since.values(), default=math.inf) + self._gather - time.monotonic()
        if left > 0 and len(self._since) < BATCH:
            return left
        notes = note_count(len(self._since))
        self._since = {}
        self._archiver.report(Notice(self._ask(notes)))
        return math.inf

    def _ask(self, notes: Reason) -> Reason:
        allowance = self._archiver.settings.daily_tokens - self._state.spent_today
        if allowance < USEFUL_TOKENS:
            return WatchNotice.TOKENS_SPENT(notes=notes)
        try:
            outcome = self._archiver.plan(Scope(max_tokens=allowance), confirm=lambda question: False).outcome
        except Cancelled as error:
            return WatchNotice.MODEL_NOT_ASKED(problem=str(error))
        if outcome is None:
            return WatchNotice.NOTHING_TO_SHOW()
        self._state.spend(outcome.totals.input_tokens + outcome.totals.output_tokens)
        if outcome.failure:
            return WatchNotice.MODEL_FAILED(failure=outcome.failure)
        return WatchNotice.MODEL_ANSWERED(notes=notes, plan=self._archiver.plan_path.name)
