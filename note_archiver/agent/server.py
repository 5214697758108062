"""Requests through the `openai` SDK, with each way they fail turned into one line."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager

import httpx2
import openai

from note_archiver.agent.dialects import Json, ModelFailure, Overflow
from note_archiver.agent.endpoint import Endpoint
from note_archiver.notes.secrets import HIDDEN

REQUEST_SECONDS = 300
OVERFLOW = re.compile(
    "context_length_exceeded|exceed_context_size|maximum context length|exceeds the context window"
    "|greater than the context length|input token count|range of input length",
    re.IGNORECASE,
)
CONTEXT_SIZE = re.compile(r"(?:n_ctx\W{1,3}|context length (?:is|of) (?:only )?|input length should be \[1, )(\d{3,7})")
PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent"}


class Server:
    def __init__(self, endpoint: Endpoint, timeout: float = REQUEST_SECONDS) -> None:
        self._endpoint = endpoint
        transport = openai.DefaultHttpxClient(
            trust_env=not endpoint.is_loopback,  # or a proxy would be handed local notes
            follow_redirects=False,  # consent was for this host
            event_hooks={"request": [] if endpoint.is_openai else [self._only_our_headers]},
        )
        self._client = openai.OpenAI(
            api_key=endpoint.key or "none",
            base_url=endpoint.url,
            http_client=transport,
            timeout=httpx2.Timeout(timeout, connect=min(timeout, 10)),
        )

    def send(self, request: Json) -> Json:
        route = "/responses" if self._endpoint.api == "responses" else "/chat/completions"
        with self._explained():  # taken as text, since the SDK's own types would let anything through
            return self._parsed(self._client.post(route, body=request, cast_to=str))

    def models(self) -> list[str]:
        with self._explained():
            listed = self._parsed(self._client.with_options(max_retries=0).get("/models", cast_to=str))
        return sorted(str(model.get("id")) for model in listed.get("data") or () if isinstance(model, dict))

    def close(self) -> None:
        self._client.close()

    def _only_our_headers(self, request: httpx2.Request) -> None:
        """The SDK adds the user's OpenAI organisation, project and custom headers, whoever the server is."""
        for name in set(request.headers) - PLAIN_HEADERS:
            del request.headers[name]
        if self._endpoint.key:
            request.headers["Authorization"] = f"Bearer {self._endpoint.key}"

    def _parsed(self, text: str) -> Json:
        try:
            reply = json.loads(self._without_key(text))
        except ValueError:
            reply = None
        if not isinstance(reply, dict):
            raise ModelFailure(f"{self._endpoint.host} did not answer in JSON. Check the base URL.")
        return reply

    def _without_key(self, text: str) -> str:
        return text.replace(self._endpoint.key, HIDDEN) if len(self._endpoint.key) >= 8 else text

    @contextmanager
    def _explained(self) -> Iterator[None]:
        host, model = self._endpoint.host, self._endpoint.model
        try:
            yield
        except openai.APITimeoutError as error:
            raise ModelFailure(f"{host} did not answer in time.") from error
        except openai.APIConnectionError as error:
            raise ModelFailure(f"Cannot reach {host}. Check the base URL, and that the server is running.") from error
        except openai.APIStatusError as error:
            body = " ".join(self._without_key(error.response.text).split())
            if OVERFLOW.search(body):
                raise Overflow(int(size[1]) if (size := CONTEXT_SIZE.search(body)) else None) from error
            if error.status_code in (401, 403):
                problem = "refused the key" if self._endpoint.key else "wants a key"
                raise ModelFailure(f"{host} {problem}. Set NOTE_ARCHIVER_API_KEY.") from error
            if error.status_code in (400, 404) and re.search(
                r"model.{0,80}(not.found|not exist)|invalid.model", body, re.I
            ):
                raise ModelFailure(f"{host} has no model named {model}.") from error
            if error.status_code in (404, 405) or error.status_code < 400:
                raise ModelFailure(f"{host} has no such API ({error.status_code}). Check the base URL.") from error
            said = re.search(r'"message": ?"((?:[^"\\]|\\.)*)', body)
            raise ModelFailure(f"{host} answered {error.status_code}: {(said[1] if said else body)[:200]}") from error
