"""From what a plan asks for to exactly what will change."""

import os
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from note_archiver.events import Report, counted, silent
from note_archiver.moving.changes import Changes, Edit, Move
from note_archiver.moving.folder_obstacles import blocked_folders
from note_archiver.moving.nesting import arranged, everything_in, folder_relocation
from note_archiver.moving.obsidian_settings import settings_edits, unreadable_settings
from note_archiver.moving.obstacles import (
    blame,
    locked_edits,
    locked_moves,
    obstacle,
    unlisted_moves,
    unopenable_linkers,
)
from note_archiver.moving.relink import FilePaths, Relinker
from note_archiver.moving.requests import MoveRequest
from note_archiver.moving.source import CannotRelink
from note_archiver.moving.targets import Targets
from note_archiver.moving.vault import Vault
from note_archiver.notes.layout import FutureLayout, Relocation
from note_archiver.notes.links import name_key
from note_archiver.notes.names import lineage, parent
from note_archiver.notes.note import digest_of
from note_archiver.reasons import Reason
from note_archiver.reasons.moving import Held, Skipped
from note_archiver.reasons.stages import Stage


def compile_changes(
    requests: list[MoveRequest],
    vault: Vault,
    inboxes: Collection[str],
    report: Report = silent,
    in_use: Collection[str] = (),
) -> Changes:
    """A move that would break a link is held back. That may change what others need, hence the loop."""
    requests, circular = arranged(requests, vault)
    held = {request.path: Held.CIRCULAR() for request in circular}
    held |= {request.path: reason for request in requests if (reason := obstacle(request, vault))}
    while True:
        for request in requests:
            if request.waits_for in held:
                held.setdefault(request.path, Held.WAITS_FOR_FOLDER(path=request.waits_for))
        targets = Targets([request for request in requests if request.path not in held], vault)
        moves = targets.moves()
        changes = Changes(missing_folders(moves, vault), moves)
        blamed = unlisted_moves(moves, vault) | locked_moves(moves, vault, in_use) | blocked_folders(moves, vault)
        if not blamed:
            blamed = _add_edits(changes, vault, report, in_use)
        if not blamed:
            break
        held |= {targets.owners[source]: reason for source, reason in blamed.items()}
    changes.removed_folders = _emptied(changes, vault, inboxes)
    changes.skipped = [Skipped.HELD(path=path, why=reason) for path, reason in held.items()]
    changes.held = len(held)
    if changes.moves:
        accounted_for = vault.unopenable_pages()
        changes.unknown = {path: why for path, why in vault.unknown(changes.moves).items() if path not in accounted_for}
        changes.unknown |= unreadable_settings(vault)
    return changes


def missing_folders(moves: list[Move], vault: Vault) -> list[str]:
    needed = {step for folder in {parent(move.target) for move in moves} for step in lineage(folder)}
    origin = folder_relocation(moves).reversed()
    return sorted(folder for folder in needed if not vault.sandbox.exists(origin(folder)))


def moving_keys(moves: list[Move], vault: Vault) -> set[str]:
    paths = [path for move in moves for path in (move.source, move.target)]
    for folder in vault.listing.folders.intersection(paths):
        paths += everything_in(folder, vault)
    return set(map(name_key, paths + vault.files_in(move.source for move in moves)))


def with_digests(moves: list[Move], vault: Vault, new_texts: dict[str, str]) -> list[Move]:
    digested = []
    for move in moves:
        if move.source in new_texts:
            move = replace(move, digest=digest_of(new_texts[move.source]))
        elif move.source in vault.pages:
            move = replace(move, digest=vault.pages[move.source].digest)
        digested.append(move)
    return digested


def _add_edits(changes: Changes, vault: Vault, report: Report, in_use: Collection[str]) -> dict[str, Reason]:
    """Add the link edits. Returns the moves that need an impossible one, with the reason."""
    relocate = Relocation({move.source: move.target for move in changes.moves})
    files = set(vault.files_in(relocate.moves))
    future = FutureLayout(vault.layout, relocate, files, changes.new_folders)
    relinker = Relinker(vault, vault.layout, future, relocate, moving_keys(changes.moves, vault))
    edits = {}
    new_texts = {}
    faults = relinker.broken_mentions()
    for path in counted(relinker.concerned(files), Stage.CHECKING_LINKS(), report):
        try:
            if rewritten := relinker.rewrite(FilePaths(path, path, relocate(path))):
                before, after = rewritten
                edits[path] = Edit(relocate(path), before.data, after.data)
                new_texts[path] = after.text
        except CannotRelink as error:
            faults[path] = error
    faults |= locked_edits(edits, vault, in_use)
    faults |= unopenable_linkers(vault, relinker.keys, files)
    settings = settings_edits(vault, partial(_followed, vault, relocate), in_use)
    faults |= settings.faults
    changes.edits = [*edits.values(), *settings.edits]
    changes.spared = relinker.spared
    changes.moves = with_digests(changes.moves, vault, new_texts)
    return blame(faults, changes.moves, vault)


def _followed(vault: Vault, relocate: Relocation, path: str) -> str | None:
    found = vault.layout.find(path)
    if found is None:
        return None
    return path if relocate(found) == found else relocate(found)


def _emptied(changes: Changes, vault: Vault, inboxes: Collection[str]) -> list[str]:
    """Folders that the moves leave empty, deepest first. An inbox, or a folder that is linked to, stays.

    So does all in a folder that moves whole, and the one that it leaves: `Projects` outlasts its last project.
    """
    relocate = folder_relocation(changes.moves)
    origins = [parent(move.source) for move in changes.moves if not move.is_folder]
    leaving = Counter(folder for folder in origins if relocate(folder) == folder)
    kept = {step for folder in (*inboxes, *(parent(move.target) for move in changes.moves)) for step in lineage(folder)}
    emptied = []
    for folder in sorted({step for left in leaving for step in lineage(left)} - kept, reverse=True):
        if leaving[folder] == len(os.listdir(vault.sandbox.locate(folder))) and not _may_be_linked(folder, vault):
            emptied.append(folder)
            leaving[parent(folder)] += 1
    return emptied


def _may_be_linked(folder: str, vault: Vault) -> bool:
    if vault.is_linked(folder):
        return True
    return not vault.linking_to([name_key(folder), ".", ".."]).isdisjoint(vault.unopenable_pages())
