"""The text of PDF, Word, RTF and HTML notes, from the cache or else from the worker."""

import hashlib

from note_archiver import cache
from note_archiver.errors import Unreadable
from note_archiver.notes.extractors import EXTRACTORS
from note_archiver.notes.secrets import mask
from note_archiver.reasons.extraction import WorkerFault

__all__ = ["EXTRACTORS", "document_text"]

# These cost a wait, so they are remembered. Not for ever: the machine may only have been busy.
COSTLY_FAULTS = (WorkerFault.TOO_SLOW, WorkerFault.CRASHED)
RETRY_AFTER = 7 * 24 * 3600


def document_text(kind: str, data: bytes, *, may_cache: bool = True) -> str:
    key = f"text {kind} {hashlib.blake2b(data, digest_size=16).hexdigest()}"
    known = cache.recall([key]).get(key)
    if known:
        return known.decode()
    text = _extracted(kind, data, key)
    if may_cache and mask(text) == text:  # one with a secret is extracted anew, since rules and previews need all of it
        cache.remember({key: text.encode()})
    return text


def _extracted(kind: str, data: bytes, key: str) -> str:
    from note_archiver.notes.worker import WORKER

    for fault in COSTLY_FAULTS:
        if cache.happened_lately(f"{fault.name} {key}", RETRY_AFTER):
            raise Unreadable(fault())
    try:
        return WORKER.extract(kind, data)
    except Unreadable as error:
        if error.reason.cause in COSTLY_FAULTS:
            cache.record(f"{error.reason.cause.name} {key}")
        raise
