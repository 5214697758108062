"""Which server is meant, and what may be sent to it."""

import ipaddress
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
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

    @classmethod
    def of(cls, settings: Settings) -> "Endpoint":
        theirs = os.environ.get("OPENAI_BASE_URL", "")
        url = _complete(settings.base_url or theirs or OPENAI)
        parts = urlsplit(url)
        is_openai = (parts.scheme, parts.hostname) == ("https", "api.openai.com")
        key = os.environ.get("NOTE_ARCHIVER_API_KEY", "")
        if not key and (is_openai or (theirs and url == _complete(theirs))):
            key = os.environ.get("OPENAI_API_KEY", "")
        if not (key.strip().isascii() and key.strip().isprintable()):
            raise ArchiverError("The API key has characters that no key has. Copy it again.")
        context = settings.context_tokens or (HOSTED_CONTEXT if parts.scheme == "https" else LOCAL_CONTEXT)
        return cls(settings.model, url, settings.api or ("responses" if is_openai else "chat"), context, key.strip())

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def is_openai(self) -> bool:
        return self.host == urlsplit(OPENAI).netloc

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


def _complete(typed: str) -> str:
    """People leave out `http://` and `/v1`, or paste the whole route."""
    url = typed.strip().rstrip("/").removesuffix("/chat/completions").removesuffix("/responses")
    try:
        if "://" not in url:
            url = f"{'http' if urlsplit(f'//{url}').port else 'https'}://{url}"
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url if parts.path else f"{url}/v1"
    except ValueError:
        pass
    raise ArchiverError("The base URL is not a web address. It looks like http://localhost:11434/v1.")
