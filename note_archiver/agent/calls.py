"""Running the tool calls of one reply, and answering each."""

import json
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import TypeVar

from note_archiver.agent.context import ToolContext
from note_archiver.agent.dialects import Call
from note_archiver.agent.editing import Editing
from note_archiver.agent.looking import Looking
from note_archiver.agent.registry import Registry
from note_archiver.agent.trace import StepKind, Trace
from note_archiver.errors import ArchiverError, Cancelled, explain
from note_archiver.events import Progress, Report
from note_archiver.reasons.stages import Stage

T = TypeVar("T")
TOOL_SECONDS = 30
MAX_CALLS = 60
MIN_RESULT_TOKENS = 130
BYTES_PER_TOKEN = 2.4  # for Chinese; English gets more
RESULT_FRAME_BYTES = 120  # the path and tags around a page
MIN_PAGE_BYTES = 200


class CallRunner:
    def __init__(self, context: ToolContext, trace: Trace, report: Report) -> None:
        self._context = context
        self._trace = trace
        self._report = report
        looking = Looking(context)
        self.editing = Editing(context)
        looks: list[Callable[..., str]] = [
            looking.view_draft,
            looking.list_files,
            looking.read_file,
            looking.search_notes,
        ]
        self._look_names = {look.__name__ for look in looks}
        self.registry = Registry(
            *looks,
            self.editing.rename_folder,
            self.editing.merge_folders,
            self.editing.split_folder,
            self.editing.move_note,
            self.editing.write_summary,
        )
        self.succeeded: set[tuple[str, str]] = set()  # each call's name and arguments
        self.counts: Counter[str] = Counter()
        self.refusals = 0

    def run(self, calls: list[Call], room: int, earlier_results: set[str]) -> list[str]:
        """Edits run in order. Then the looks run side by side, as many as `room` tokens can answer."""
        edits = [call for call in calls[:MAX_CALLS] if call.name not in self._look_names]
        looks = [call for call in calls[:MAX_CALLS] if call.name in self._look_names]
        results = self._run_edits(edits, earlier_results) | self._run_looks(looks, room, earlier_results)
        return [results.get(call.id, "Not run: no room in this reply. Call it again.") for call in calls]

    def _run_edits(self, calls: list[Call], earlier_results: set[str]) -> dict[str, str]:
        results = {}
        refusals_before = self.refusals
        for call in calls:
            if call.name == "write_summary" and self.refusals > refusals_before:
                results[call.id] = self._refuse(call, "Not yet: an edit failed. Redo it, or call write_summary again.")
            else:
                results[call.id] = self._answer(call, self._start(call), TOOL_SECONDS, earlier_results)
        return results

    def _run_looks(self, calls: list[Call], room: int, earlier_results: set[str]) -> dict[str, str]:
        calls = calls[: max(1, room // MIN_RESULT_TOKENS)]
        bytes_each = int(BYTES_PER_TOKEN * room / max(len(calls), 1))
        self._context.page_bytes = max(MIN_PAGE_BYTES, bytes_each - RESULT_FRAME_BYTES)
        running = [self._start(call) for call in calls]
        deadline = time.monotonic() + TOOL_SECONDS
        return {
            call.id: self._answer(call, future, deadline - time.monotonic(), earlier_results)
            for call, future in zip(calls, running, strict=True)
        }

    def _start(self, call: Call) -> Future[str]:
        return in_background(partial(self.registry.run, call))

    def _answer(self, call: Call, future: Future[str], seconds: float, earlier_results: set[str]) -> str:
        try:
            result = wait_for(future, seconds, self._report)
        except Cancelled:
            raise
        except TimeoutError:
            return self._refuse(call, "It took too long.")
        except (ArchiverError, OSError) as error:
            return self._refuse(call, explain(error))
        signature = (call.name, json.dumps(call.arguments, sort_keys=True))
        if signature in self.succeeded and result in earlier_results:
            result = "You made this call before, and its result is above. Move on."
        self.succeeded.add(signature)
        self._record(call, StepKind.TOOL, result)
        return result

    def _refuse(self, call: Call, problem: str) -> str:
        self.refusals += 1
        self._record(call, StepKind.REFUSAL, problem)
        return f"Error: {problem}"

    def _record(self, call: Call, kind: StepKind, result: str) -> None:
        self.counts[call.name] += 1
        values = [str(value)[:40] for key, value in (call.arguments or {}).items() if key != "quote"]
        shown = f"{call.name}({', '.join(values)})"
        if kind is StepKind.REFUSAL or call.name not in self._look_names:
            shown += f" {result}"
        self._trace.record(kind, shown, name=call.name, arguments=call.arguments, result=result)


def in_background(work: Callable[[], T]) -> Future[T]:
    """In a daemon thread, so that work which hangs cannot keep the program from ending."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def wait_for(future: Future[T], seconds: float, report: Report) -> T:
    """It reports meanwhile, which is how the user can cancel."""
    deadline = time.monotonic() + seconds
    while not wait([future], 0.1).done and time.monotonic() < deadline:
        report(Progress(Stage.ASKING_MODEL()))
    return future.result(0)
