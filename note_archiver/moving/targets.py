"""From requests to moves: each gets a free name, and takes along what belongs to it."""

import os
from collections import Counter
from dataclasses import replace

from note_archiver.moving.attachments import Attachments
from note_archiver.moving.changes import Move
from note_archiver.moving.free_names import FreeNames
from note_archiver.moving.nesting import with_final_targets
from note_archiver.moving.requests import MoveRequest
from note_archiver.moving.vault import Vault
from note_archiver.notes.names import base, join, lineage, parent, stem
from note_archiver.notes.scan import Version


class Targets:
    def __init__(self, requests: list[MoveRequest], vault: Vault) -> None:
        """The requests are `nesting.arranged`."""
        self.owners = {request.path: request.path for request in requests}  # for each source, what it moves for
        self._vault = vault
        self._names = FreeNames(vault.sandbox)
        self._attachments = Attachments(vault)
        self._folders: list[Move] = []
        self._others: list[Move] = []
        destinations = {request.folder for request in requests}
        origins = {parent(request.path) for request in requests}
        self._occupied = {step for folder in destinations | origins for step in lineage(folder)}
        for folder in destinations:
            self._names.reserve(folder)
        for request in requests:
            if request.path in vault.listing.folders:
                self._add_folder(request)
            else:
                self._add_note(request.path, self._names.claim(request.path, request.folder, request.name))

    def moves(self) -> list[Move]:
        return with_final_targets(with_file_counts(self._folders + self._others, self._vault))

    def _add_folder(self, request: MoveRequest) -> None:
        """Its own notes keep its name, by which apps know them."""
        folder = request.path
        notes = [note for note in self._attachments.folder_notes(folder) if note not in self.owners]
        beside = [note for note in notes if parent(note) != folder]
        target = self._names.claim_folder(folder, request.folder, request.name, list(map(_extension, beside)))
        self._folders.append(Move(folder, target, version_of(folder, self._vault), is_folder=True))
        for note in notes:
            name = base(target) + _extension(note)
            if note in beside:
                new_path = join(request.folder, name)
            elif base(target) != base(folder) and name != base(note):
                new_path = self._names.claim(note, folder, name)
            else:
                continue
            if new_path != note:
                self.owners[note] = folder
                self._add_note(note, new_path)

    def _add_note(self, note: str, target: str) -> None:
        self._others.append(Move(note, target, version_of(note, self._vault)))
        for path, name in self._attachments.of(note, target):
            if path not in self.owners and path not in self._occupied and path != join(parent(target), name):
                self.owners[path] = self.owners[note]
                new_path = self._names.claim(path, parent(target), name)
                self._others.append(Move(path, new_path, version_of(path, self._vault), is_attachment=True))


def version_of(path: str, vault: Vault) -> Version:
    return vault.listing.files.get(path) or Version(0, 0, os.lstat(vault.sandbox.locate(path)).st_ino)


def with_file_counts(moves: list[Move], vault: Vault) -> list[Move]:
    """Each folder learns how many files it carries: those that no other move takes."""
    sources = {move.source for move in moves}
    folders = [move.source for move in moves if move.is_folder]
    counts = Counter(carrier(path, sources) for path in set(vault.files_in(folders)))
    return [replace(move, files=counts[move.source]) if move.is_folder else move for move in moves]


def carrier(path: str, sources: set[str]) -> str | None:
    """The source of the move that decides where this path goes."""
    return next((step for step in reversed(lineage(path)) if step in sources), None)


def _extension(path: str) -> str:
    return base(path).removeprefix(stem(path))
