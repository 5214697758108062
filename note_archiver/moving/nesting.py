"""Moves into and out of folders that move themselves.

A move's source is its path before the run, and its target is its path after it. Whole folders go first, each after
those that it leaves or enters. So the moves before one always tell where its two ends are.
"""

import os
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from note_archiver.moving.changes import Move
from note_archiver.moving.requests import MoveRequest
from note_archiver.moving.vault import Vault
from note_archiver.notes.layout import Relocation
from note_archiver.notes.names import base, folded, join, lineage, parent

VERSION_CONTROL = {".git", ".hg", ".svn"}


def arranged(requests: list[MoveRequest], vault: Vault) -> tuple[list[MoveRequest], list[MoveRequest]]:
    """The requests in order, with each destination as it is called now; and those that no order can meet."""
    if not any(request.path in vault.listing.folders for request in requests):
        return requests, []
    requests = _with_present_names(requests, vault)
    folders = {request.path: request for request in requests if request.path in vault.listing.folders}
    files = [request for request in requests if request.path not in folders]
    circular: list[MoveRequest] = []
    while True:
        graph = {path: _around(request, folders) for path, request in folders.items()}
        try:
            return [folders[path] for path in TopologicalSorter(graph).static_order()] + files, circular
        except CycleError as error:
            circular += [folders.pop(path) for path in sorted(set(error.args[1]))]


def with_final_targets(moves: list[Move]) -> list[Move]:
    """A target that lies in a moving folder follows that folder."""
    folders: dict[str, str] = {}
    relocate = Relocation(folders)
    final = []
    for move in moves:
        if folders:
            move = replace(move, target=following(move.target, relocate))
        if move.is_folder:
            folders[move.source] = move.target
        final.append(move)
    return final


def following(path: str, folders: Relocation) -> str:
    """Where the folders above it take a path, leaving aside a move of its own."""
    return join(folders(parent(path)), base(path)) if folders.moves else path


def folder_relocation(moves: list[Move]) -> Relocation:
    return Relocation({move.source: move.target for move in moves if move.is_folder})


def everything_in(folder: str, vault: Vault) -> list[str]:
    """All the files and folders below it, hidden and temporary ones too, since anything can be linked to."""
    found = []
    top = vault.sandbox.locate(folder)
    for location, subfolders, names in os.walk(top):
        here = folder + location.removeprefix(top).replace(os.sep, "/")
        found += [join(here, name) for name in sorted(subfolders + names)]
        subfolders[:] = sorted(set(subfolders) - VERSION_CONTROL)
    return found


def _around(request: MoveRequest, folders: dict[str, MoveRequest]) -> list[str]:
    return [step for step in (*lineage(parent(request.path)), *lineage(request.folder)) if step in folders]


def _with_present_names(requests: list[MoveRequest], vault: Vault) -> list[MoveRequest]:
    """A heading may name a moving folder by its new path. What is already there needs no move of its own."""
    arriving: dict[str, str] = {}
    for request in requests:
        wanted = join(request.folder, request.name)
        if request.path in vault.listing.folders and not vault.sandbox.exists(wanted):
            arriving.setdefault(folded(wanted), request.path)
    renamed = []
    for request in requests:
        new_path = next((step for step in reversed(lineage(request.folder)) if folded(step) in arriving), None)
        if new_path:
            present = arriving[folded(new_path)]
            request = replace(request, folder=present + request.folder.removeprefix(new_path), waits_for=present)
        if join(request.folder, request.name) != request.path:
            renamed.append(request)
    return renamed
