"""A tool is a typed function: its signature is its schema, and its docstring says when to use it."""

import inspect
from collections.abc import Callable
from typing import Any

from pydantic import ConfigDict, ValidationError, create_model

from note_archiver.agent.dialects import Call, Json
from note_archiver.errors import ArchiverError


class ToolError(ArchiverError):
    """Goes back to the model, so it says how to put the call right."""


class Tool:
    def __init__(self, function: Callable[..., str]) -> None:
        self.name = function.__name__
        self._function = function
        parameters = inspect.signature(function).parameters
        fields: dict[str, Any] = {name: _field(parameter) for name, parameter in parameters.items()}
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        self._arguments = create_model(self.name, __config__=config, **fields)
        self.usage = f"{self.name}({', '.join(fields)})"

    def schema(self) -> Json:
        """Flat, since several servers ignore `$ref`, and bare, since every word is paid for in each request."""
        full = self._arguments.model_json_schema()
        properties = {name: {"type": about["type"]} for name, about in full["properties"].items()}
        parameters = {"type": "object", "properties": properties, "required": full.get("required", [])}
        return {
            "name": self.name,
            "description": " ".join((self._function.__doc__ or "").split()),
            "parameters": parameters,
        }

    def __call__(self, arguments: Json | None) -> str:
        if arguments is None:
            raise ToolError(f"The arguments were not a JSON object. Call {self.usage} again.")
        given = {key: value for key, value in arguments.items() if value is not None}
        try:
            valid = self._arguments.model_validate(given)
        except ValidationError as error:
            faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
            raise ToolError(f"{faults}. The call is {self.usage}.") from error
        return self._function(**dict(valid))


class Registry:
    def __init__(self, *functions: Callable[..., str]) -> None:
        self._tools = {tool.name: tool for tool in map(Tool, functions)}
        self.schemas = [tool.schema() for tool in self._tools.values()]

    def run(self, call: Call) -> str:
        if call.name not in self._tools:
            raise ToolError(f"There is no tool {call.name[:40]}. Use one of: {', '.join(self._tools)}.")
        return self._tools[call.name](call.arguments)


def _field(parameter: inspect.Parameter) -> tuple[Any, Any]:
    """Its type and default, as pydantic takes them."""
    is_required = parameter.default is parameter.empty
    return parameter.annotation, ... if is_required else parameter.default
