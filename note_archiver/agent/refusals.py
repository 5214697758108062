"""What an HTTP error from a model's server means for the user. The server's own words always go along."""

import re

from note_archiver.agent.dialects import ModelFailure, Overflow
from note_archiver.agent.endpoint import Endpoint
from note_archiver.agent.error_text import MAX_CHARACTERS, error_message
from note_archiver.notes.text import printable

OVERFLOW = re.compile(
    r"""
      context_length_exceeded | maximum\ context\ length | exceeds\ the\ context\ window   # OpenAI, vLLM
    | exceed_context_size                   # llama.cpp
    | greater\ than\ the\ context\ length   # LM Studio
    | input\ token\ count                   # Gemini
    | range\ of\ input\ length              # DashScope
    """,
    re.IGNORECASE | re.VERBOSE,
)
CONTEXT_SIZE = re.compile(
    r"""
    (?: n_ctx \W{1,3}
      | context\ length\ (?:is|of)\ (?:only\ )?
      | input\ length\ should\ be\ \[1,\ )
    (\d{3,7})
    """,
    re.VERBOSE,
)
NO_SUCH_MODEL = re.compile(r"model.{0,80}(?:not.found|not exist)|invalid.model", re.IGNORECASE)
NO_SUCH_ROUTE = re.compile(
    r"""
      ^ \W* (?:404\W*)? (?:page\ |resource\ )? not\ found \W* $   # no more than the status says
    | ^ cannot\ (?:get|post) | invalid\ url | unknown\ (?:request\ )?url
    """,
    re.IGNORECASE | re.VERBOSE,
)


def refusal(endpoint: Endpoint, status: int, body: str) -> ModelFailure:
    line = " ".join(body.split())
    if OVERFLOW.search(line):
        size = CONTEXT_SIZE.search(line)
        return Overflow(int(size[1]) if size else None)
    said = (error_message(body) or printable(line[:MAX_CHARACTERS])).rstrip(".。")
    problem, advice = _diagnosis(endpoint, status, said)
    quoted = f": {said}" if said else ""
    return ModelFailure(f"{endpoint.host} {problem}{quoted}. {advice}".rstrip())


def _diagnosis(endpoint: Endpoint, status: int, said: str) -> tuple[str, str]:
    """Only where it is plain: a 403 may be about the user's region, and a 404 about a model without tools."""
    if status == 401:
        problem = "refused the key" if endpoint.key else "wants a key"
        return problem, "Set NOTE_ARCHIVER_API_KEY."
    if status == 403 and not endpoint.key:
        return "answered 403", "If it wants a key, set NOTE_ARCHIVER_API_KEY."
    if status in (400, 404) and NO_SUCH_MODEL.search(said):
        return f"has no model named {endpoint.model}", ""
    is_redirect = status < 400
    is_wrong_route = status == 404 and (not said or NO_SUCH_ROUTE.search(said))
    if is_redirect or is_wrong_route or status == 405:
        return f"has no such API ({status})", "Check the base URL."
    if "enable_thinking" in said:
        return f"answered {status}", "Put extra_body = { enable_thinking = false } in your config.toml."
    return f"answered {status}", ""
