"""Profiles and embeddings that were made before, so that each is made once."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import blake2b

import numpy as np

from note_archiver import cache
from note_archiver.events import Report, counted
from note_archiver.index.notes import IndexedNote
from note_archiver.index.staleness import code_version
from note_archiver.index.store import Kind, Store
from note_archiver.notes.note import Note
from note_archiver.reasons.stages import Stage
from note_archiver.sorting.text.profile import Profile, profile
from note_archiver.sorting.vectors.arrays import Matrix
from note_archiver.sorting.vectors.encoder import Encoder

KEY_BYTES = 16
NAMES = "embeddings of names"
NAMES_KEPT = 2000


class Memo:
    """Those of a folder's notes are in its index. Notes that lie in no folder, as in a benchmark, use the cache."""

    def __init__(self, store: Store | None = None) -> None:
        self._store = store
        self._has_new_names = False
        self._encoders: dict[tuple[str, int], Encoder] = {}

    def encoder(self, name: str, tokens: int, report: Report) -> Encoder:
        """The same each time, so that its model is loaded once."""
        return self._encoders.setdefault((name, tokens), Encoder(name, tokens, report))

    def profiles(self, notes: Sequence[Note], report: Report) -> list[Profile]:
        kind = Kind("profiles", code_version() if self._store else "", named=True)
        rows = self._load(kind, notes)
        missing = [place for place in range(len(notes)) if place not in rows]
        made: dict[int, bytes] = {}
        try:
            for place in counted(missing, Stage.STUDYING(), report):
                rows[place] = made[place] = profile(notes[place])
        finally:  # a cancelled run keeps what it has made
            self._put(kind, notes, made)
        return [Profile(rows[place]) for place in range(len(notes))]

    def of_notes(self, encoder: Encoder, notes: Sequence[Note], openings: Sequence[str]) -> Matrix:
        """A row names the text that it was made from, so it outlasts a new file name that adds no word."""
        kind = Kind(f"embeddings_{_key(encoder, '').hex()}", version="1")  # a change of encoder drops no other's
        keys = [_key(encoder, opening) for opening in openings]
        known = {row[:KEY_BYTES]: row[KEY_BYTES:] for row in self._load(kind, notes).values()}
        missing = [place for place, key in enumerate(keys) if key not in known]
        strays = [place for place in missing if self._store and not self._is_indexed(notes[place])]
        known |= self._encoded_names(encoder, {keys[place]: openings[place] for place in strays})
        try:
            _add_missing(known, encoder, {keys[place]: openings[place] for place in missing})
        finally:
            self._put(
                kind, notes, {place: keys[place] + known[keys[place]] for place in missing if keys[place] in known}
            )
        return _matrix(known, keys)

    def of_names(self, encoder: Encoder, names: Sequence[str]) -> Matrix:
        """Names come from the user's notes and folders. `save` keeps the latest."""
        if self._store is None:
            return self.of_common(encoder, names)
        keys = [_key(encoder, name) for name in names]
        return _matrix(self._encoded_names(encoder, dict(zip(keys, names, strict=True))), keys)

    def of_common(self, encoder: Encoder, texts: Sequence[str]) -> Matrix:
        """For texts that are nobody's own, which all folders share."""
        keys = [_key(encoder, text) for text in texts]
        known = {bytes.fromhex(key): vector for key, vector in cache.recall([key.hex() for key in keys]).items()}
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        _add_missing(known, encoder, missing)
        cache.remember({key.hex(): known[key] for key in missing})
        return _matrix(known, keys)

    def save(self) -> None:
        if self._store and self._has_new_names:
            latest = list(self._names.items())[-NAMES_KEPT:]
            records = (key + len(vector).to_bytes(2) + vector for key, vector in latest)
            self._store.remember(NAMES, b"".join(records))
            self._has_new_names = False

    def _encoded_names(self, encoder: Encoder, texts: Mapping[bytes, str]) -> dict[bytes, bytes]:
        if any(key not in self._names for key in texts):
            self._has_new_names = True
            _add_missing(self._names, encoder, texts)
        return {key: self._names[key] for key in texts}

    @cached_property
    def _names(self) -> dict[bytes, bytes]:
        stored = (self._store and self._store.recall(NAMES)) or b""
        names = {}
        start = 0
        while start < len(stored):
            vector_start = start + KEY_BYTES + 2
            end = vector_start + int.from_bytes(stored[start + KEY_BYTES : vector_start])
            names[stored[start : start + KEY_BYTES]] = stored[vector_start:end]
            start = end
        return names

    def _load(self, kind: Kind, notes: Sequence[Note]) -> dict[int, bytes]:
        """By place."""
        if self._store is None:
            keys = {place: _cache_key(kind, note) for place, note in enumerate(notes)}
            rows = cache.recall(keys.values())
        else:
            keys = {place: note.path for place, note in enumerate(notes) if self._is_indexed(note)}
            rows = self._store.load(kind, keys.values()) if keys else {}
        return {place: rows[key] for place, key in keys.items() if key in rows}

    def _put(self, kind: Kind, notes: Sequence[Note], rows: Mapping[int, bytes]) -> None:
        if self._store is None:
            cache.remember({_cache_key(kind, notes[place]): row for place, row in rows.items()})
        else:
            self._store.put(
                kind, {notes[place].path: row for place, row in rows.items() if self._is_indexed(notes[place])}
            )

    def _is_indexed(self, note: Note) -> bool:
        """Not a folder's stand-in note, nor one that has changed since it was listed."""
        if self._store is None or not isinstance(note, IndexedNote):
            return False
        return note.content is not None and note.content == self._store.content(note.path)


def _add_missing(known: dict[bytes, bytes], encoder: Encoder, texts: Mapping[bytes, str]) -> None:
    missing = {key: text for key, text in texts.items() if key not in known}
    for key, vector in zip(missing, encoder.vectors(list(missing.values())), strict=True):
        known[key] = vector.astype(np.float16).tobytes()


def _matrix(known: Mapping[bytes, bytes], keys: Sequence[bytes]) -> Matrix:
    packed = b"".join(known[key] for key in keys)
    return np.frombuffer(packed, np.float16).reshape(len(keys), -1).astype(np.float32)


def _key(encoder: Encoder, text: str) -> bytes:
    return blake2b(f"{encoder.name} {encoder.tokens} {text}".encode(errors="replace"), digest_size=KEY_BYTES).digest()


def _cache_key(kind: Kind, note: Note) -> str:
    return f"{kind.name} {kind.version} {note.digest} {note.path}"
