"""The text of PDF, Word, RTF and HTML notes, from the worker."""

import hashlib

from note_archiver import cache
from note_archiver.errors import Unreadable
from note_archiver.notes.extractors import EXTRACTORS
from note_archiver.reasons.extraction import WorkerFault

__all__ = ["EXTRACTORS", "document_text"]

# These cost a wait, so they are remembered. Not for ever: the machine may only have been busy.
COSTLY_FAULTS = (WorkerFault.TOO_SLOW, WorkerFault.CRASHED)
RETRY_AFTER = 7 * 24 * 3600


def document_text(kind: str, data: bytes) -> str:
    from note_archiver.notes.worker import WORKER

    key = f"{kind} {hashlib.blake2b(data, digest_size=16).hexdigest()}"
    for fault in COSTLY_FAULTS:
        if cache.happened_lately(f"{fault.name} {key}", RETRY_AFTER):
            raise Unreadable(fault())
    try:
        return WORKER.extract(kind, data)
    except Unreadable as error:
        if error.reason.cause in COSTLY_FAULTS:
            cache.record(f"{error.reason.cause.name} {key}")
        raise
