"""Passwords, keys and personal numbers, which must not reach a plan, the cache or a model.

Three nets catch them: `labelled` takes the text that a credential word introduces, `shapes` takes values that
give themselves away, and `locks` takes short codes.
"""

import re
from functools import lru_cache
from itertools import chain

from note_archiver.notes.names import parent, stem
from note_archiver.notes.secrets.labelled import labelled_spans, names_secrets
from note_archiver.notes.secrets.locks import lock_spans
from note_archiver.notes.secrets.shapes import shaped_spans

HIDDEN = "[hidden]"
EXPORT_ID = re.compile(r"\b[0-9a-f]{32}\b")  # Notion and Joplin put one in every file name
WORD_JOINER = re.compile(r"[-_]")


def mask(text: str) -> str:
    """The text with `HIDDEN` for each secret. Any part of the result is safe to show."""
    pieces = []
    end = 0
    for start, stop in sorted(chain(labelled_spans(text), shaped_spans(text), lock_spans(text))):
        if start >= end:
            pieces += [text[end:start], HIDDEN]
        end = max(end, stop)
    return "".join(pieces) + text[end:]


def mask_note(path: str, text: str) -> str:
    """Like `mask`, for the note at this path."""
    return HIDDEN if is_all_secret(path) else mask(text)


def is_all_secret(path: str) -> bool:
    """Whether the note's name says so, or that of a folder above it."""
    return is_password_folder(parent(path)) or is_password_list(stem(path))


@lru_cache(maxsize=4096)
def is_password_folder(folder: str) -> bool:
    return any(map(is_password_list, folder.split("/")))


def name_holds_secret(name: str) -> bool:
    """Whether a folder's name, or a file's without its extension, is not safe to show."""
    name = EXPORT_ID.sub("", name)
    return any(shaped_spans(name)) or any(labelled_spans(WORD_JOINER.sub(" ", name)))


def is_password_list(name: str) -> bool:
    """Whether such a name says that all within is secret: `Bank passwords`, but not `Choosing a password`."""
    return names_secrets(WORD_JOINER.sub(" ", EXPORT_ID.sub("", name)))
