"""Doubtful notes, put to the model in batches. Its answer is a plan, which only the user applies."""

import math
import time

from note_archiver.agent.endpoint import Endpoint, obtain_consent
from note_archiver.archiver import Archiver
from note_archiver.errors import ArchiverError, Cancelled
from note_archiver.events import Confirm, Notice, plural
from note_archiver.plan.model import Scope
from note_archiver.watching.memory import Memory

BATCH = 10
GATHER_SECONDS = 900.0
USEFUL_TOKENS = 8000  # less would not finish a run


class SecondOpinion:
    def __init__(self, archiver: Archiver, memory: Memory, settle: float | None, confirm: Confirm) -> None:
        settings = archiver.settings
        if not settings.model:
            raise ArchiverError("--ask-model needs a model. Name one with --model.")
        obtain_consent(Endpoint.of(settings), archiver.state, min(settings.daily_tokens, 90_000), confirm)
        self._archiver, self._memory = archiver, memory
        self._gather = GATHER_SECONDS if settle is None else 2 * settle
        self._since: dict[str, float] = {}

    def add(self, path: str) -> None:
        self._since.setdefault(path, time.monotonic())

    def ask_if_due(self) -> float:
        """Returns the seconds until it may be due."""
        self._since = {path: since for path, since in self._since.items() if path in self._memory.waiting}
        left = min(self._since.values(), default=math.inf) + self._gather - time.monotonic()
        if left > 0 and len(self._since) < BATCH:
            return left
        count, self._since = len(self._since), {}
        self._archiver.report(Notice(self._ask(count)))
        return math.inf

    def _ask(self, count: int) -> str:
        allowance = self._archiver.settings.daily_tokens - self._memory.spent_today
        if allowance < USEFUL_TOKENS:
            return f"Today's tokens are spent, so the model was not asked about {plural(count, 'note')}."
        try:
            planned = self._archiver.plan(Scope(max_tokens=allowance), confirm=lambda question: False)
        except Cancelled as error:
            return f"The model was not asked: {error}"
        if planned.outcome is None:
            return "There was nothing that the model may see."
        self._memory.spend(planned.outcome.totals.input_tokens + planned.outcome.totals.output_tokens)
        return (
            planned.outcome.failure
            or f"The model's view of {plural(count, 'note')} is in {self._archiver.plan_path.name}."
        )
