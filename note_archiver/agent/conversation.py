"""The messages of a run, kept small enough for the server's context."""

import json
import re
from dataclasses import dataclass, field
from importlib.resources import files

from note_archiver.agent.dialects import DIALECTS, Json, Overflow, Reply
from note_archiver.agent.endpoint import Endpoint

MAX_WINDOW = 12_000  # more history than this costs more than it helps
FRESH_TURNS = 2
SHORT = 150
DROPPED = "[dropped to save room]"
NUDGE = "That was no tool call, and only tool calls count. Call a tool; end with write_summary."
OPAQUE = re.compile(r'"(?:encrypted_content|thought_signature)": "[^"]*"')  # sent back, but not counted as tokens
ASCII_PER_TOKEN = 3.3
TOKENS_PER_WIDE_CHARACTER = 1.2
TOKENS_PER_SHORT_RESULT = 30
SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass
class Turn:
    reply: Reply
    results: list[str] = field(default_factory=list)


class Conversation:
    def __init__(self, endpoint: Endpoint, tools: list[Json]) -> None:
        self.dialect = DIALECTS[endpoint.api]
        self._model = endpoint.model
        self._tools = tools
        self._instructions = files(__package__).joinpath("instructions.txt").read_text("utf-8").strip()
        self.context = endpoint.context
        self.turns: list[Turn] = []
        self._density = 1.0  # the server's tokens for each of our estimate

    @property
    def window(self) -> int:
        """Tokens that a request may take, leaving room for the reply."""
        for_reply = max(600, self.context // 5)
        return min(MAX_WINDOW, self.context - for_reply)

    def tokens(self, value: object) -> int:
        """A high estimate, until the server's counts show that it is not high enough."""
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        text = OPAQUE.sub("", text)
        narrow = len(text.encode("ascii", "ignore"))
        wide = len(text) - narrow
        estimate = narrow / ASCII_PER_TOKEN + wide * TOKENS_PER_WIDE_CHARACTER
        return int(self._density * estimate)

    def learn(self, request: Json, counted: int) -> None:
        self._density *= max(1.0, counted / self.tokens(request))

    def shrink(self, request: Json, context: int | None) -> None:
        """The server refused this request as too long."""
        self.context = min(self.context, context or self.context)
        if self.tokens(request) <= self.window:
            self.context = min(self.context, int(self.tokens(request) * 0.95))

    def room_for_results(self, state: str, reply: Reply) -> int:
        own = self._cost(reply) if self._can_echo(reply) else 100
        return self.window - self.tokens(self._request(state, [])) - own

    def request(self, state: str, window: int) -> tuple[Json, list[str]]:
        """The request, and the tool results that are whole in it. The oldest go first."""
        if self.turns and not self._can_echo(self.turns[-1].reply):
            self.turns = self.turns[-1:]
        for turn in self.turns[:-FRESH_TURNS]:  # paid for in every request, and seldom looked at again
            turn.results = [DROPPED if len(result) > SHORT else result for result in turn.results]
        request = self._request(state, self.turns)
        while self.tokens(request) > window:
            self._drop_oldest()
            request = self._request(state, self.turns)
        return request, [result for turn in self.turns for result in turn.results]

    def _drop_oldest(self) -> None:
        """The oldest turn loses its long results, and then goes itself. The only turn loses them one by one."""
        if not self.turns:
            raise Overflow(None)
        results = self.turns[0].results
        long = [place for place, result in enumerate(results) if len(result) > SHORT]
        if not long:
            self.turns.pop(0)
        elif len(self.turns) == 1:
            results[long[-1]] = DROPPED
        else:
            for place in long:
                results[place] = DROPPED

    def _can_echo(self, reply: Reply) -> bool:
        return self._cost(reply) <= self.window // 3

    def _cost(self, reply: Reply) -> int:
        """Of sending it back, with a short answer to each call."""
        return self.tokens(reply.echo) + TOKENS_PER_SHORT_RESULT * len(reply.calls)

    def _request(self, state: str, turns: list[Turn]) -> Json:
        messages: list[Json] = []
        for turn in turns:
            if not self._can_echo(turn.reply) or not turn.reply.echo:  # a reply cannot be cut, so it goes whole
                state += "\n\nResults of your earlier calls:\n" + "\n".join(dict.fromkeys(turn.results or [NUDGE]))
                continue
            messages += turn.reply.echo
            messages += map(self.dialect.result, turn.reply.calls, turn.results)
            if not turn.reply.calls:
                messages.append({"role": "user", "content": NUDGE})
        request = self.dialect.request(
            self._model, self._instructions, [{"role": "user", "content": state}, *messages], self._tools
        )
        text = json.dumps(request, ensure_ascii=False)
        sendable: Json = json.loads(SURROGATE.sub("\ufffd", text))  # a lone surrogate cannot be sent
        return sendable
