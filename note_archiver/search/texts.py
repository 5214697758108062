"""A note's text as search keeps it: whole, without its secrets, and with its lines where they are in the file."""

import json
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from note_archiver.notes.names import stem, suffix
from note_archiver.notes.outline import outline
from note_archiver.notes.secrets import HIDDEN, mask_note, name_holds_secret
from note_archiver.search.terms import normalised
from note_archiver.sorting.text.words import language_of

TEXTS_VERSION = 1
MAX_CHARACTERS = 2_000_000
LANGUAGE_SAMPLE = 2000  # characters
MAX_TITLE = 200
RECENT = 200  # texts stay unpacked, since each key of a query finds much the same notes


@dataclass(frozen=True)
class Text:
    """It does not depend on the note's name, so it outlasts a move."""

    masked: str
    title: str  # empty if the note has none
    headings: list[str]
    tags: list[str]
    is_english: bool

    @classmethod
    def of(cls, path: str, text: str) -> "Text":
        if len(text) > MAX_CHARACTERS:  # between lines, since half of a card number is not recognised
            text = text[:MAX_CHARACTERS].rpartition("\n")[0] or text[:MAX_CHARACTERS]
        masked = _with_lines_of(text, mask_note(path, text))
        parts = outline(masked, org=suffix(path) == ".org")
        title = "" if parts.title_is_guessed else parts.title[:MAX_TITLE]
        is_english = language_of(parts.prose[:LANGUAGE_SAMPLE]) == "en"
        return cls(masked, title, parts.headings, parts.tags, is_english)

    @cached_property
    def normalised(self) -> str:
        return normalised(self.masked)

    def pack(self) -> bytes:
        facts = json.dumps([self.title, self.headings, self.tags, self.is_english])
        return zlib.compress(f"{facts}\n{self.masked}".encode(errors="replace"), 1)

    @staticmethod
    @lru_cache(maxsize=RECENT)
    def unpack(row: bytes) -> "Text":
        facts, _, masked = zlib.decompress(row).decode().partition("\n")
        return Text(masked, *json.loads(facts))


Texts = Callable[[Iterable[str]], dict[str, Text]]  # by path, in the order asked, of those that are still there


def safe_name(path: str) -> str:
    """The file's name without its extension, unless it holds a secret."""
    return "" if name_holds_secret(stem(path)) else stem(path)


def _with_lines_of(text: str, masked: str) -> str:
    """Put back the line ends that went with a secret of several lines."""
    if masked.count("\n") == text.count("\n"):
        return masked
    first, *others = masked.split(HIDDEN)
    pieces = [first]
    end = len(first)
    for piece in others:
        start = max(end, text.find(piece, end + 1))
        pieces.append("\n" * text.count("\n", end, start) + piece)
        end = start + len(piece)
    return HIDDEN.join(pieces)
