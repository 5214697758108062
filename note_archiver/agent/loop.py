"""The agent: ask, run the calls, and ask again, until the plan is accepted or a limit is met."""

import json
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from note_archiver.agent.briefing import briefing
from note_archiver.agent.context import READ_ALL_UP_TO, ToolContext
from note_archiver.agent.conversation import Conversation, Turn
from note_archiver.agent.dialects import Call, Json, ModelFailure, Overflow, Reply
from note_archiver.agent.editing import Editing
from note_archiver.agent.endpoint import Endpoint
from note_archiver.agent.looking import Looking
from note_archiver.agent.registry import Registry
from note_archiver.agent.trace import Trace
from note_archiver.errors import ArchiverError, Cancelled, explain
from note_archiver.events import Progress, Report, plural
from note_archiver.reasons.stages import Stage

T = TypeVar("T")
TOOL_SECONDS = 30
PATIENCE = 4  # replies in a row that achieve nothing
MAX_CALLS = 60
MIN_RESULT_TOKENS = 130
BYTES_PER_TOKEN = 2.4  # for Chinese; English gets more
LOOKS = ("view_draft", "list_files", "read_file", "search_notes")


@dataclass(frozen=True)
class Limits:
    requests: int
    input_tokens: int
    seconds: float

    @classmethod
    def of(cls, desk: ToolContext, context: int) -> "Limits":
        """They grow with the folders, not with the notes. A small context needs more, smaller requests."""
        tokens = 30_000 + 2000 * len(desk.folders()) + 1000 * min(len(desk.entries()), READ_ALL_UP_TO)
        requests = 20 if context >= 16_000 else 30
        return cls(requests, min(tokens, 90_000), 60.0 * requests)


@dataclass
class Totals:
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    tool_calls: dict[str, int] = field(default_factory=dict)
    refusals: int = 0


class Agent:
    def __init__(
        self,
        desk: ToolContext,
        endpoint: Endpoint,
        send: Callable[[Json], Json],
        limits: Limits,
        trace: Trace,
        report: Report,
    ) -> None:
        self._desk, self._send, self._limits, self._trace, self._report = desk, send, limits, trace, report
        look, self.editing = Looking(desk), (edit := Editing(desk))
        self._registry = Registry(
            *(look.view_draft, look.list_files, look.read_file, look.search_notes),
            *(edit.rename_folder, edit.merge_folders, edit.split_folder, edit.move_note, edit.write_summary),
        )
        self._conversation = Conversation(endpoint, self._registry.schemas)
        desk.page_lines = max(12, self._conversation.window // 300)
        self._made: set[tuple[str, str]] = set()
        self._last_size = 0
        self.totals = Totals()
        trace.record("start", model=endpoint.model, api=endpoint.api, context=endpoint.context)

    def run(self, wishes: str) -> None:
        """Returns once `write_summary` is accepted. Any other end is a `ModelFailure`."""
        idle = 0
        try:
            while not self.editing.accepted:
                if idle >= PATIENCE:
                    raise ModelFailure(f"The model got nowhere in {PATIENCE} replies in a row.")
                achieved = len(self._made) + len(self._desk.shown)
                reply = self._ask(wishes)
                self._conversation.turns.append(Turn(reply, self._run_calls(reply, self._state(wishes))))
                idle = 0 if len(self._made) + len(self._desk.shown) > achieved else idle + 1
        finally:
            totals = self.totals
            spent = f"{totals.input_tokens:,} tokens in, {totals.output_tokens:,} out"
            calls = plural(sum(totals.tool_calls.values()), "tool call")
            self._trace.record(
                "totals", f"In all: {plural(totals.requests, 'request')}, {calls}, {spent}", **vars(totals)
            )

    def _state(self, wishes: str) -> str:
        limits, totals = self._limits, self.totals
        affordable = (limits.input_tokens - totals.input_tokens) // max(self._last_size, self._conversation.window // 2)
        return wishes + briefing(
            self._desk, self._conversation, self.editing.log, max(1, min(limits.requests - totals.requests, affordable))
        )

    def _ask(self, wishes: str) -> Reply:
        conversation, totals, limits = self._conversation, self.totals, self._limits
        while True:
            left = limits.input_tokens - totals.input_tokens
            if totals.requests >= limits.requests or left < min(conversation.window, 3000):
                raise ModelFailure("The model used up its requests or tokens without finishing.")
            request, results = conversation.request(self._state(wishes), min(conversation.window, int(left * 0.9)))
            totals.requests += 1
            self._trace.record("request", body=request)
            try:
                answer = self._finished(_started(partial(self._send, request)), limits.seconds - self._trace.seconds)
                break
            except TimeoutError as error:
                raise ModelFailure(f"The model did not finish in {limits.seconds / 60:.0f} minutes.") from error
            except Overflow as error:
                self._trace.record("overflow", "The request was too long; sending less", context=error.context)
                conversation.shrink(request, error.context)

        reply = conversation.dialect.reply(answer, totals.requests)
        conversation.learn(request, reply.input_tokens)
        self._last_size = reply.input_tokens or conversation.tokens(request)
        totals.input_tokens += self._last_size
        totals.output_tokens += reply.output_tokens or conversation.tokens(reply.echo)
        self._trace.record(
            "reply", f"Reply {totals.requests}, to {self._last_size:,} tokens: {reply.text}".rstrip(": "), body=answer
        )
        self._desk.deliver(results)
        return reply

    def _run_calls(self, reply: Reply, state: str) -> list[str]:
        """Edits run in order. Then the looks run side by side, as many as there is room to answer."""
        calls, results = reply.calls[:MAX_CALLS], {}
        refusals = self.totals.refusals
        for call in (call for call in calls if call.name not in LOOKS):
            if call.name == "write_summary" and self.totals.refusals > refusals:
                results[call.id] = self._failed(call, "Not yet: an edit failed. Redo it, or call write_summary again.")
            else:
                results[call.id] = self._outcome(call, _started(partial(self._registry.run, call)), TOOL_SECONDS)

        room = self._conversation.room_for_results(state, reply)
        looks = [call for call in calls if call.name in LOOKS][: max(1, room // MIN_RESULT_TOKENS)]
        self._desk.room = max(200, int(BYTES_PER_TOKEN * room / max(len(looks), 1)) - 120)
        running = [(call, _started(partial(self._registry.run, call))) for call in looks]
        deadline = time.monotonic() + TOOL_SECONDS
        results |= {call.id: self._outcome(call, future, deadline - time.monotonic()) for call, future in running}
        return [results.get(call.id, "Not run: no room in this reply. Call it again.") for call in reply.calls]

    def _outcome(self, call: Call, future: Future[str], seconds: float) -> str:
        try:
            return self._succeeded(call, self._finished(future, seconds))
        except Cancelled:
            raise
        except (ArchiverError, OSError) as error:
            return self._failed(call, "It took too long." if isinstance(error, TimeoutError) else explain(error))

    def _succeeded(self, call: Call, result: str) -> str:
        signature = call.name, json.dumps(call.arguments, sort_keys=True)
        if signature in self._made and any(result in turn.results for turn in self._conversation.turns):
            result = "You made this call before, and its result is above. Move on."
        self._made.add(signature)
        self._note(call, "tool", result, "" if call.name in LOOKS else result)
        return result

    def _failed(self, call: Call, problem: str) -> str:
        self.totals.refusals += 1
        self._note(call, "refusal", problem, problem)
        return f"Error: {problem}"

    def _note(self, call: Call, kind: str, result: str, shown: str) -> None:
        self.totals.tool_calls[call.name] = self.totals.tool_calls.get(call.name, 0) + 1
        arguments = ", ".join(str(value)[:40] for key, value in (call.arguments or {}).items() if key != "quote")
        self._trace.record(
            kind, f"{call.name}({arguments}) {shown}", name=call.name, arguments=call.arguments, result=result
        )

    def _finished(self, future: Future[T], seconds: float) -> T:
        """Wait, reporting meanwhile, which is how the user can cancel."""
        deadline = time.monotonic() + seconds
        while not wait([future], 0.1).done and time.monotonic() < deadline:
            self._report(Progress(Stage.ASKING_MODEL()))
        return future.result(0)


def _started(work: Callable[[], T]) -> Future[T]:
    """In a daemon thread, so that work which hangs cannot keep the program from ending."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
