"""Requests through the `openai` SDK, with each way they fail turned into one line."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.request import getproxies

import httpx2
import openai

from note_archiver.agent.dialects import Json, ModelFailure
from note_archiver.agent.endpoint import Endpoint
from note_archiver.agent.refusals import refusal
from note_archiver.errors import explain
from note_archiver.notes.secrets import HIDDEN
from note_archiver.proxies import respell_socks_proxies

REQUEST_SECONDS = 300
CONNECT_SECONDS = 10
SHORTEST_KEY = 8  # a shorter one is a placeholder such as `ollama`, and may be an ordinary word
PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent"}


class Server:
    def __init__(self, endpoint: Endpoint, timeout: float = REQUEST_SECONDS) -> None:
        self._endpoint = endpoint
        respell_socks_proxies()
        try:
            transport = openai.DefaultHttpxClient(
                trust_env=not endpoint.is_loopback,  # or a proxy would be handed local notes
                follow_redirects=False,  # consent was for this host
                event_hooks={"request": [] if endpoint.is_openai else [self._only_our_headers]},
            )
        except (ValueError, httpx2.InvalidURL) as error:  # its words would show the proxy's password
            raise ModelFailure(
                "The proxy in ALL_PROXY, HTTPS_PROXY, HTTP_PROXY or the system's settings cannot be used. "
                "Its address must look like http://host:port or socks5://host:port."
            ) from error
        except OSError as error:
            raise ModelFailure(f"The certificates in SSL_CERT_FILE cannot be read: {explain(error)}.") from error
        self._client = openai.OpenAI(
            api_key=endpoint.key or "none",
            base_url=endpoint.url,
            http_client=transport,
            timeout=httpx2.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
        )

    def send(self, request: Json) -> Json:
        route = "/responses" if self._endpoint.api == "responses" else "/chat/completions"
        body = self._endpoint.extra_body | request
        with self._explained():  # taken as text, since the SDK's own types would let anything through
            return self._parsed(self._client.post(route, body=body, cast_to=str))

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
        key = self._endpoint.key
        if len(key) < SHORTEST_KEY:
            return text
        escaped = key.replace("/", "\\/")  # as some servers write it in JSON
        return text.replace(key, HIDDEN).replace(escaped, HIDDEN)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        host = self._endpoint.host
        try:
            yield
        except openai.APITimeoutError as error:
            raise ModelFailure(f"{host} did not answer in time.") from error
        except openai.APIConnectionError as error:
            raise ModelFailure(f"Cannot reach {host}. {self._what_to_check()}") from error
        except openai.APIStatusError as error:
            raise refusal(self._endpoint, error.status_code, self._without_key(error.response.text)) from error

    def _what_to_check(self) -> str:
        if not self._endpoint.is_loopback and getproxies().keys() & {"all", "http", "https"}:
            return "Check the base URL, and that your proxy is running."
        return "Check the base URL, and that the server is running."
