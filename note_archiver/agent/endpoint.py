"""Which server is meant, and what may be sent to it."""

import ipaddress
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from note_archiver.errors import ArchiverError, Cancelled
from note_archiver.events import Confirm
from note_archiver.settings import Settings
from note_archiver.state import write_atomically

OPENAI = "https://api.openai.com/v1"
HOSTED_CONTEXT = 32_768
LOCAL_CONTEXT = 4096  # Ollama's default, and it drops what does not fit without a word


@dataclass(frozen=True)
class Endpoint:
    model: str
    url: str
    api: str
    context: int
    key: str = field(default="", repr=False)
    extra_body: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)

    @classmethod
    def of(cls, settings: Settings) -> "Endpoint":
        url = _complete(settings.base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI)
        usual_api = "responses" if _is_openai(url) else "chat"
        usual_context = HOSTED_CONTEXT if urlsplit(url).scheme == "https" else LOCAL_CONTEXT
        return cls(
            model=settings.model,
            url=url,
            api=settings.api or usual_api,
            context=settings.context_tokens or usual_context,
            key=_key_for(url),
            extra_body=settings.extra_body,
        )

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def is_openai(self) -> bool:
        return _is_openai(self.url)

    @property
    def is_loopback(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"

    @property
    def recipient(self) -> str | None:
        """Where notes go if they leave this machine. Ollama passes its cloud models' requests on."""
        if self.is_loopback:
            return "Ollama's cloud" if self.model.endswith(("-cloud", ":cloud")) else None
        return self.host


def obtain_consent(endpoint: Endpoint, state: Path, tokens: int, confirm: Confirm) -> None:
    """Ask before this folder's notes first go to this other machine."""
    file = state / "consent.json"
    try:
        agreed = json.loads(file.read_bytes())["hosts"]
    except (OSError, ValueError, KeyError):
        agreed = []
    if endpoint.recipient and endpoint.recipient not in agreed:
        if not confirm(f"Send parts of these notes to {endpoint.recipient}, up to about {tokens:,} tokens a run?"):
            raise Cancelled("Nothing was sent. Without a model, notes stay on this machine.")
        write_atomically(file, json.dumps({"format": 1, "hosts": [*agreed, endpoint.recipient]}))


def _is_openai(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" and parts.hostname == urlsplit(OPENAI).hostname


def _key_for(url: str) -> str:
    """OPENAI_API_KEY goes only to the server that it was meant for."""
    key = os.environ.get("NOTE_ARCHIVER_API_KEY", "")
    if not key and (_is_openai(url) or _is_openai_base_url(url)):
        key = os.environ.get("OPENAI_API_KEY", "")
    key = key.strip()
    if not (key.isascii() and key.isprintable()):
        raise ArchiverError("The API key has characters that no key has. Copy it again.")
    return key


def _is_openai_base_url(url: str) -> bool:
    base_url = os.environ.get("OPENAI_BASE_URL", "")
    return bool(base_url) and url == _complete(base_url)


def _complete(typed: str) -> str:
    """People leave out `http://` and `/v1`, or paste the whole route."""
    url = typed.strip().rstrip("/").removesuffix("/chat/completions").removesuffix("/responses")
    try:
        if "://" not in url:
            scheme = "http" if urlsplit(f"//{url}").port else "https"
            url = f"{scheme}://{url}"
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url if parts.path else f"{url}/v1"
    except ValueError:
        pass
    raise ArchiverError("The base URL is not a web address. It looks like http://localhost:11434/v1.")
