"""Fetch an encoder from Hugging Face, or from the mirror in HF_ENDPOINT, into the Hugging Face cache."""

import io
import os
import time
from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.request import getproxies

import httpx2
from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from tqdm import tqdm

from note_archiver import cache
from note_archiver.errors import Cancelled
from note_archiver.events import Progress, Report
from note_archiver.notes.note import digest_of
from note_archiver.proxies import respell_socks_proxies
from note_archiver.reasons import Reason
from note_archiver.reasons.encoder import EncoderFault
from note_archiver.reasons.stages import Stage

LOCKOUT_SECONDS = 3600
# A blocked host fails to connect, and soon. A slow mirror connects, and is given time to answer.
CONNECT_SECONDS = 4
ANSWER_SECONDS = 20
BUSY = (429, 500, 502, 503, 504)
PAUSES_WHEN_BUSY = (0.5, 2.0)


def download(name: str, model_files: Sequence[str], report: Report) -> Path | Reason:
    """The folder with the tokenizer and the first of `model_files` that is offered, or why there is none."""
    respell_socks_proxies()
    fault = EncoderFault.NOT_MIRRORED() if os.environ.get("HF_ENDPOINT") else EncoderFault.NOT_DOWNLOADED()
    failure = f"download failed {name} {_route()}"
    if cache.happened_lately(failure, LOCKOUT_SECONDS):
        return fault
    constants.HF_HUB_DISABLE_TELEMETRY = True
    constants.HF_HUB_DISABLE_XET = True  # its transfers bypass a mirror
    if os.name == "nt":  # where symbolic links need a privilege, and the library warns of their lack
        constants.HF_HUB_DISABLE_SYMLINKS = True
    try:
        model_file = next(file for file in model_files if _is_offered(name, file))
        _fetch(name, model_file, report)
        return _fetch(name, "tokenizer.json", report).parent
    except Cancelled:
        raise
    except Exception:  # no network, no such model, no disk space: all end the same way
        cache.record(failure)
        return fault


def _route() -> str:
    """A failure says nothing about another mirror or proxy. It is a digest, as an address may hold a password."""
    return digest_of(repr([constants.ENDPOINT, constants.HF_HUB_OFFLINE, sorted(getproxies().items())]))


def _is_offered(name: str, file: str) -> bool:
    """Asked first, because a download retries for a long time when there is no network."""
    timeout: Any = httpx2.Timeout(ANSWER_SECONDS, connect=CONNECT_SECONDS)
    pauses = list(PAUSES_WHEN_BUSY)
    while True:
        try:
            get_hf_file_metadata(hf_hub_url(name, file), timeout=timeout)
            return True
        except HfHubHTTPError as error:
            status = error.response.status_code
            if status == HTTPStatus.NOT_FOUND:  # only this may lead on to the next file, which can be far larger
                return False
            if status not in BUSY or not pauses:
                raise
        time.sleep(pauses.pop(0))


def _fetch(name: str, file: str, report: Report) -> Path:
    class Reporting(tqdm):  # type: ignore[type-arg]
        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO())

        def display(self, *_: Any, **__: Any) -> None:
            if not self.disable:
                megabytes = int(self.n) // 2**20
                total = int(self.total or 0) // 2**20
                report(Progress(Stage.DOWNLOADING(name=name), megabytes, total or None))

    return Path(hf_hub_download(name, file, etag_timeout=ANSWER_SECONDS, tqdm_class=Reporting))
