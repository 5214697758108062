"""The agent: ask, run the calls, and ask again, until the plan is accepted or a limit is met."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from note_archiver.agent.briefing import briefing
from note_archiver.agent.calls import CallRunner, in_background, wait_for
from note_archiver.agent.context import READ_ALL_UP_TO, ToolContext
from note_archiver.agent.conversation import Conversation, Turn
from note_archiver.agent.dialects import Json, ModelFailure, Overflow, Reply
from note_archiver.agent.endpoint import Endpoint
from note_archiver.agent.trace import StepKind, Trace
from note_archiver.events import Report, plural

MAX_IDLE_REPLIES = 4  # in a row that achieve nothing
MAX_INPUT_TOKENS = 90_000
MIN_REQUEST_TOKENS = 3000


@dataclass(frozen=True)
class Limits:
    requests: int
    input_tokens: int
    seconds: float

    @classmethod
    def of(cls, context: ToolContext, context_tokens: int) -> "Limits":
        """They grow with the folders, not with the notes. A small context needs more, smaller requests."""
        notes_to_read = min(len(context.entries()), READ_ALL_UP_TO)
        tokens = 30_000 + 2000 * len(context.folders()) + 1000 * notes_to_read
        requests = 20 if context_tokens >= 16_000 else 30
        return cls(requests, min(tokens, MAX_INPUT_TOKENS), 60.0 * requests)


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
        context: ToolContext,
        endpoint: Endpoint,
        send: Callable[[Json], Json],
        limits: Limits,
        trace: Trace,
        report: Report,
    ) -> None:
        self._context = context
        self._send = send
        self._limits = limits
        self._trace = trace
        self._report = report
        self._calls = CallRunner(context, trace, report)
        self._conversation = Conversation(endpoint, self._calls.registry.schemas)
        self._last_request_tokens = 0
        self.editing = self._calls.editing
        self.totals = Totals()
        context.page_lines = max(12, self._conversation.window // 300)
        trace.record(StepKind.START, model=endpoint.model, api=endpoint.api, context=endpoint.context)

    def run(self, instructions: Callable[[], str]) -> None:
        """Returns once `write_summary` is accepted. Any other end is a `ModelFailure`."""
        idle = 0
        try:
            self._context.visibility.refresh()  # the question of consent may have waited long
            while not self.editing.accepted:
                if idle >= MAX_IDLE_REPLIES:
                    raise ModelFailure(f"The model got nowhere in {MAX_IDLE_REPLIES} replies in a row.")
                before = self._progress()
                self._take_turn(instructions)
                idle = 0 if self._progress() > before else idle + 1
        finally:
            self._record_totals()

    def _take_turn(self, instructions: Callable[[], str]) -> None:
        conversation = self._conversation
        reply = self._ask(instructions())
        self._context.visibility.refresh()
        room = conversation.room_for_results(self._state(instructions()), reply)
        earlier_results = {result for turn in conversation.turns for result in turn.results}
        conversation.turns.append(Turn(reply, self._calls.run(reply.calls, room, earlier_results)))

    def _progress(self) -> int:
        return len(self._calls.succeeded) + len(self._context.shown)

    def _tokens_left(self) -> int:
        return self._limits.input_tokens - self.totals.input_tokens

    def _state(self, instructions: str) -> str:
        request_tokens = max(self._last_request_tokens, self._conversation.window // 2)
        affordable = self._tokens_left() // request_tokens
        allowed = self._limits.requests - self.totals.requests
        replies_left = max(1, min(allowed, affordable))
        return instructions + briefing(self._context, self._conversation, self.editing.log, replies_left)

    def _ask(self, instructions: str) -> Reply:
        """Sends less for as long as the server finds the request too long."""
        while True:
            request, results = self._next_request(instructions)
            try:
                answer = self._answer_to(request)
            except Overflow as error:
                self._trace.record(StepKind.OVERFLOW, "The request was too long; sending less", context=error.context)
                self._conversation.shrink(request, error.context)
            else:
                reply = self._read_answer(request, answer)
                self._context.deliver(results)
                return reply

    def _next_request(self, instructions: str) -> tuple[Json, list[str]]:
        window = self._conversation.window
        left = self._tokens_left()
        if self.totals.requests >= self._limits.requests or left < min(window, MIN_REQUEST_TOKENS):
            raise ModelFailure("The model used up its requests or tokens without finishing.")
        return self._conversation.request(self._state(instructions), min(window, int(left * 0.9)))

    def _answer_to(self, request: Json) -> Json:
        self.totals.requests += 1
        self._trace.record(StepKind.REQUEST, body=request)
        seconds_left = self._limits.seconds - self._trace.seconds
        try:
            return wait_for(in_background(partial(self._send, request)), seconds_left, self._report)
        except TimeoutError as error:
            raise ModelFailure(f"The model did not finish in {self._limits.seconds / 60:.0f} minutes.") from error

    def _read_answer(self, request: Json, answer: Json) -> Reply:
        conversation = self._conversation
        reply = conversation.dialect.reply(answer, self.totals.requests)
        conversation.learn(request, reply.input_tokens)
        self._last_request_tokens = reply.input_tokens or conversation.tokens(request)
        self.totals.input_tokens += self._last_request_tokens
        self.totals.output_tokens += reply.output_tokens or conversation.tokens(reply.echo)
        shown = f"Reply {self.totals.requests}, to {self._last_request_tokens:,} tokens: {reply.text}"
        self._trace.record(StepKind.REPLY, shown.rstrip(": "), body=answer)
        return reply

    def _record_totals(self) -> None:
        totals = self.totals
        totals.tool_calls = dict(self._calls.counts)
        totals.refusals = self._calls.refusals
        requests = plural(totals.requests, "request")
        calls = plural(self._calls.counts.total(), "tool call")
        spent = f"{totals.input_tokens:,} tokens in, {totals.output_tokens:,} out"
        self._trace.record(StepKind.TOTALS, f"In all: {requests}, {calls}, {spent}", **vars(totals))
