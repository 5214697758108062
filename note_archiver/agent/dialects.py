"""The two APIs, Chat Completions and Responses, behind one shape. Replies are trusted in nothing."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from note_archiver.agent.error_text import error_message
from note_archiver.errors import ArchiverError

Json = dict[str, Any]

CALL_START = re.compile(r'\{\s*"(?:name|arguments|type)"')


class ModelFailure(ArchiverError):
    """The model's part is over. The local plan still stands."""


class Overflow(ModelFailure):
    def __init__(self, context: int | None) -> None:
        super().__init__("The server's context is too small even for the instructions.")
        self.context = context


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: Json | None  # None if they were not a JSON object

    @property
    def sendable_arguments(self) -> str:
        """Some servers fail on broken arguments that they made themselves."""
        return json.dumps(self.arguments or {}, ensure_ascii=False)


@dataclass(frozen=True)
class Reply:
    text: str
    calls: list[Call]
    echo: list[Json]  # what goes back as the model's own turn, with any fields that its vendor needs
    input_tokens: int
    output_tokens: int


class Dialect(Protocol):
    def request(self, model: str, instructions: str, messages: list[Json], tools: list[Json]) -> Json: ...

    def reply(self, raw: Json, turn: int) -> Reply: ...

    def result(self, call: Call, text: str) -> Json: ...


class Chat:
    def request(self, model: str, instructions: str, messages: list[Json], tools: list[Json]) -> Json:
        return {
            "model": model,
            "messages": [{"role": "system", "content": instructions}, *messages],
            "tools": [{"type": "function", "function": tool} for tool in tools],
        }

    def reply(self, raw: Json, turn: int) -> Reply:
        message = next((choice.get("message") for choice in _objects(raw.get("choices"))), None)
        if not isinstance(message, dict):
            raise _no_reply(raw)
        text = _text(message.get("content"))
        made = _objects(message.get("tool_calls"))
        written = [] if made else [{"function": function} for function in _calls_in(text)]
        asked = made or written
        calls = _calls([(call.get("id"), _object(call.get("function"))) for call in asked], turn)
        echo = message | {"role": "assistant", "content": "" if written else text}
        echo.pop("tool_calls", None)
        if calls:
            echo["tool_calls"] = [sent | self._repaired(call) for sent, call in zip(asked, calls, strict=True)]
        return Reply(text, calls, [echo], *_usage(raw, "prompt_tokens", "completion_tokens"))

    def result(self, call: Call, text: str) -> Json:
        return {"role": "tool", "tool_call_id": call.id, "content": text}

    def _repaired(self, call: Call) -> Json:
        function = {"name": call.name, "arguments": call.sendable_arguments}
        return {"id": call.id, "type": "function", "function": function}


class Responses:
    def request(self, model: str, instructions: str, messages: list[Json], tools: list[Json]) -> Json:
        # This API is strict unless told otherwise, and stores conversations unless told not to.
        functions = [{"type": "function", "strict": False} | tool for tool in tools]
        return {"model": model, "instructions": instructions, "input": messages, "tools": functions, "store": False}

    def reply(self, raw: Json, turn: int) -> Reply:
        if not isinstance(raw.get("output"), list) or raw.get("error"):
            raise _no_reply(raw)
        items = _objects(raw["output"])
        text = "".join(_text(item.get("content")) for item in items if item.get("type") == "message")
        made = [item for item in items if item.get("type") == "function_call"]
        written = [] if made else list(_calls_in(text))
        calls = _calls([(item.get("call_id"), item) for item in made or written], turn)
        echo = []
        for item in items:
            # Nothing is stored, so an item cannot be sent back by its id: only with its content.
            if item.get("type") == "reasoning" and (item.get("encrypted_content") or item.get("content")):
                echo.append(item)
            elif item.get("type") == "message" and _text(item.get("content")) and not written:
                echo.append(self._message(item))
        echo += [
            {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.sendable_arguments}
            for call in calls
        ]
        return Reply(text, calls, echo, *_usage(raw, "input_tokens", "output_tokens"))

    def result(self, call: Call, text: str) -> Json:
        return {"type": "function_call_output", "call_id": call.id, "output": text}

    def _message(self, item: Json) -> Json:
        content = [{"type": "output_text", "text": _text(item["content"]), "annotations": []}]
        message = {"type": "message", "role": "assistant", "content": content}
        if item.get("phase"):  # without it, a model takes its own commentary for its final answer
            message["phase"] = item["phase"]
        return message


DIALECTS: dict[str, Dialect] = {"chat": Chat(), "responses": Responses()}


def _calls(sent: list[tuple[object, Json]], turn: int) -> list[Call]:
    """From each id and function as the server gave them. An id that is missing or used twice is replaced."""
    calls: list[Call] = []
    for given_id, function in sent:
        if isinstance(given_id, str) and given_id and all(call.id != given_id for call in calls):
            call_id = given_id
        else:
            call_id = f"c{turn:04}{len(calls):04}"
        calls.append(Call(call_id, str(function.get("name") or "unnamed"), _arguments(function)))
    return calls


def _arguments(function: Json) -> Json | None:
    arguments = function.get("arguments", function.get("parameters")) or {}
    for _ in range(2):  # some models encode them twice
        if isinstance(arguments, str):
            arguments = _loads(arguments)
    return arguments if isinstance(arguments, dict) else None


def _calls_in(text: str) -> Iterator[Json]:
    """Calls that the server left in the text, as `{"name": …, "arguments": …}`."""
    answer = text.rpartition("</think>")[2]
    end = 0
    for start in CALL_START.finditer(answer):
        if start.start() < end:
            continue
        try:
            found, end = json.JSONDecoder().raw_decode(answer, start.start())
        except (ValueError, RecursionError):
            continue
        function = _object(found.get("function")) or found
        if "name" in function and ("arguments" in function or "parameters" in function):
            yield function


def _loads(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def _object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text(content: object) -> str:
    if isinstance(content, str):
        return content
    return "".join(str(part.get("text", "")) for part in _objects(content))


def _usage(raw: Json, *keys: str) -> list[int]:
    counts = [_object(raw.get("usage")).get(key) for key in keys]
    return [count if isinstance(count, int) else 0 for count in counts]


def _no_reply(raw: Json) -> ModelFailure:
    said = error_message(raw)
    if said:
        return ModelFailure(f"The server sent no reply: {said}")
    return ModelFailure("The server's answer held no reply.")
