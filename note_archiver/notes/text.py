"""Bytes to text, and long text to a part of it."""

import codecs
import re
from collections.abc import Sequence

from note_archiver.errors import Unreadable
from note_archiver.reasons.files import Unread

# Controls, lone surrogates, line separators, and the marks that reorder what is shown.
UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029\u202a-\u202e\u2066-\u2069]")
CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))  # signs of UTF-16, ISO 2022 or a binary file


def encoding_of(data: bytes, candidates: Sequence[str] = ()) -> str:
    if _is_plain_utf8(data):
        return "utf-8"
    import chardet

    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        compat_names=False,
        max_bytes=len(data) or 1,
        include_encodings=candidates or None,
    )["encoding"]
    if encoding is None:
        raise Unreadable(Unread.BINARY())
    return encoding


def _is_plain_utf8(data: bytes) -> bool:
    """Nearly every note is, and detection takes a hundred times as long."""
    if data.startswith(codecs.BOM_UTF8) or len(data.translate(None, CONTROL_BYTES)) < len(data):
        return False
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def decode(data: bytes, candidates: Sequence[str] = ()) -> str:
    """The text with `\\n` line ends and no byte-order mark."""
    text = data.decode(encoding_of(data, candidates), "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def excerpt(text: str, limit: int, offset: int = 0) -> str:
    """About `limit` characters: the head and the tail, or the page that starts at `offset`."""
    if len(text) - offset <= limit:
        return text[offset:]
    tail = 0 if offset else limit // 4
    end = offset + limit - tail
    marker = f"[… {len(text) - tail - end:,} of {len(text):,} characters not shown; read on with offset={end} …]"
    return f"{text[offset:end]}\n{marker}\n{text[len(text) - tail :]}"


def printable(text: str) -> str:
    """One line that cannot restyle a terminal."""
    return UNPRINTABLE.sub("\ufffd", text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.replace("\r\n", "\n").split("\n")))
