"""A run's record: shown live, saved privately, and good for replaying with no server."""

import json
import os
import time
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from note_archiver.agent.dialects import Json, ModelFailure, Overflow
from note_archiver.errors import ArchiverError
from note_archiver.events import Event, Report
from note_archiver.state import keep_newest, private

KEPT = 20
MAX_SHOWN = 220  # characters of a step


class StepKind(StrEnum):
    """Saved traces hold these values."""

    START = "start"
    REQUEST = "request"
    OVERFLOW = "overflow"
    REPLY = "reply"
    TOOL = "tool"
    REFUSAL = "refusal"
    TOTALS = "totals"


MARKS = {StepKind.REFUSAL: "✗", StepKind.TOOL: "·"}


@dataclass(frozen=True)
class Step(Event):
    kind: StepKind
    text: str
    seconds: float

    @property
    def is_warning(self) -> bool:
        return self.kind == "refusal"

    def __str__(self) -> str:
        return f"{self.seconds:6.1f}s {MARKS.get(self.kind, '»')} {self.text}"


class Trace:
    def __init__(self, state: Path, report: Report) -> None:
        self._report = report
        self._started = time.monotonic()
        self.file = private(state / "traces") / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.jsonl"
        self.file.touch(0o600)
        keep_newest(self.file.parent, KEPT)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def record(self, kind: StepKind, shown: str = "", **details: object) -> None:
        with self.file.open("a", encoding="utf-8") as lines:
            lines.write(json.dumps({"kind": kind, "seconds": round(self.seconds, 3), **details}) + "\n")
        if shown:
            self._report(Step(kind, " ".join(shown.split())[:MAX_SHOWN], self.seconds))


class Replay:
    """Stands in for the server, with the replies of a saved run."""

    def __init__(self, file: Path) -> None:
        try:
            records = [json.loads(line) for line in file.read_bytes().splitlines() if line.strip()]
            self.model = records[0]["model"]
            self.api = records[0]["api"]
            self.context = records[0]["context"]
            answers = [record for record in records if record["kind"] in (StepKind.REPLY, StepKind.OVERFLOW)]
        except (ValueError, LookupError, TypeError) as error:
            raise ArchiverError(f"{file} is not a trace.") from error
        self._answers = iter(answers)

    def send(self, request: Json) -> Json:
        record = next(self._answers, None)
        if record is None:
            raise ModelFailure("The trace has no more replies.")
        if record["kind"] == StepKind.OVERFLOW:
            raise Overflow(record["context"])
        return dict(record["body"])
