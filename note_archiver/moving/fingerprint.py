"""Knowing a moved file again, after it was edited or another took its name."""

import os
import zlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from note_archiver.errors import Unreadable
from note_archiver.file_id import FileId, file_id
from note_archiver.moving.changes import Changes
from note_archiver.notes.resemblance import PHRASE_WORDS, sample, surviving_share, words_in

if TYPE_CHECKING:  # `history` imports this module, so what reads notes is imported on use
    from note_archiver.moving.vault import Vault

SAMPLED_PHRASES = 32
SAMPLED_BYTES = 2**16


@dataclass(frozen=True)
class Fingerprint:
    id: FileId | None
    phrase_words: int
    phrases: tuple[int, ...]  # checksums of a few, from all over the text

    @classmethod
    def of(cls, words: list[str], id: FileId | None) -> "Fingerprint":
        length = min(PHRASE_WORDS, len(words))
        return cls(id, length, sample(words, SAMPLED_PHRASES, length))

    def share_in(self, present: set[int]) -> float:
        return surviving_share(self.phrases, present)

    def stored(self) -> list[Any]:
        return [self.id, self.phrase_words, self.phrases]

    @classmethod
    def restored(cls, stored: list[Any]) -> "Fingerprint":
        id, phrase_words, phrases = stored
        return cls(FileId(*id) if id else None, phrase_words, tuple(phrases))


def fingerprints(changes: Changes, vault: "Vault") -> list[Fingerprint]:
    """Of each file that is about to move."""
    found = []
    for move in changes.moves:
        words = words_of(move.source, vault)
        id = file_id(vault.sandbox.locate(move.source))
        if move.is_folder:  # each name counts alone, since a new file may come between any two
            found.append(Fingerprint(id, 1, sample(words, SAMPLED_PHRASES, 1)))
        else:
            found.append(Fingerprint.of(words, id))
    return found


def words_of(path: str, vault: "Vault") -> list[str]:
    """A folder's words are the names in it. A picture has one, made from its bytes."""
    from note_archiver.notes.note import is_note

    location = vault.sandbox.locate(path)
    try:
        if path in vault.listing.folders:
            return sorted(os.listdir(location))
        if path not in vault.listing.files:
            return []
        if path in vault.pages:
            return words_in(vault.source(path).text)
        if is_note(path):
            return words_in(vault.text(path))
    except (Unreadable, OSError):
        pass
    return _words_of_bytes(location)


def _words_of_bytes(location: str) -> list[str]:
    try:
        with open(location, "rb") as file:
            return [f"{os.path.getsize(location)} {zlib.crc32(file.read(SAMPLED_BYTES))}"]
    except OSError:
        return []
