"""The two APIs, Chat Completions and Responses, behind one shape. Replies are trusted in nothing."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from note_archiver.errors import ArchiverError

Json = dict[str, Any]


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
        written = [] if made else [{"function": call} for call in _calls_in(text)]
        calls = _calls([(call.get("id"), *_objects([call.get("function"), {}])[:1]) for call in made or written], turn)
        echo = message | {"role": "assistant", "content": "" if written else text}
        echo["tool_calls"] = [
            sent
            | {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.sendable_arguments}}
            for sent, call in zip(made or written, calls, strict=True)
        ]
        if not calls:
            del echo["tool_calls"]
        return Reply(text, calls, [echo], *_usage(raw, "prompt_tokens", "completion_tokens"))

    def result(self, call: Call, text: str) -> Json:
        return {"role": "tool", "tool_call_id": call.id, "content": text}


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
        # Nothing is stored, so an item cannot be sent back by its id: only with its content.
        echo = [i for i in items if i.get("type") == "reasoning" and (i.get("encrypted_content") or i.get("content"))]
        said = [{"type": "output_text", "text": text, "annotations": []}]
        echo += [{"type": "message", "role": "assistant", "content": said}] if text and not written else []
        echo += [
            {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.sendable_arguments}
            for call in calls
        ]
        return Reply(text, calls, echo, *_usage(raw, "input_tokens", "output_tokens"))

    def result(self, call: Call, text: str) -> Json:
        return {"type": "function_call_output", "call_id": call.id, "output": text}


DIALECTS: dict[str, Dialect] = {"chat": Chat(), "responses": Responses()}


def _calls(sent: list[tuple[Any, ...]], turn: int) -> list[Call]:
    calls: list[Call] = []
    for given_id, function in sent:
        arguments = function.get("arguments", function.get("parameters")) or {}
        for _ in range(2):  # some models encode them twice
            arguments = _loads(arguments) if isinstance(arguments, str) else arguments
        is_usable = isinstance(given_id, str) and given_id and all(call.id != given_id for call in calls)
        call_id = given_id if is_usable else f"c{turn:04}{len(calls):04}"
        calls.append(
            Call(call_id, str(function.get("name") or "unnamed"), arguments if isinstance(arguments, dict) else None)
        )
    return calls


def _calls_in(text: str) -> Iterator[Json]:
    """Calls that the server left in the text, as `{"name": …, "arguments": …}`."""
    text, end = text.rpartition("</think>")[2], 0
    for start in re.finditer(r'\{\s*"(?:name|arguments|type)"', text):
        if start.start() >= end:
            try:
                found, end = json.JSONDecoder().raw_decode(text, start.start())
            except (ValueError, RecursionError):
                continue
            found = found["function"] if isinstance(found.get("function"), dict) else found
            if "name" in found and {"arguments", "parameters"} & found.keys():
                yield found


def _loads(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def _objects(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text(content: object) -> str:
    return content if isinstance(content, str) else "".join(str(part.get("text", "")) for part in _objects(content))


def _usage(raw: Json, *keys: str) -> list[int]:
    usage = _objects([raw.get("usage"), {}])[0]
    return [count if isinstance(count := usage.get(key), int) else 0 for key in keys]


def _no_reply(raw: Json) -> ModelFailure:
    error = raw.get("error")
    said = error.get("message") if isinstance(error, dict) else error
    return ModelFailure(
        f"The server sent no reply: {str(said)[:200]}" if said else "The server's answer held no reply."
    )
