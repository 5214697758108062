"""From what a plan asks for to exactly what will change."""

import os
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from note_archiver.events import Report, counted, silent
from note_archiver.moving.attachments import Attachments
from note_archiver.moving.changes import Changes, Edit, Move
from note_archiver.moving.places import Places
from note_archiver.moving.relink import Journey, Relinker
from note_archiver.moving.requests import MoveRequest
from note_archiver.moving.source import CannotRelink
from note_archiver.moving.vault import Vault
from note_archiver.notes.layout import FutureLayout, Relocation
from note_archiver.notes.links import name_key
from note_archiver.notes.names import base, join, lineage, package_of, parent, suffix
from note_archiver.notes.note import digest_of
from note_archiver.notes.scan import Version
from note_archiver.reasons.files import Owned
from note_archiver.reasons.stages import Stage


def compile_changes(
    requests: list[MoveRequest], vault: Vault, inboxes: Collection[str], report: Report = silent
) -> Changes:
    """A move that would break a link is held back. That may change what others need, hence the loop."""
    held = {request.path: reason for request in requests if (reason := _obstacle(request, vault))}
    while True:
        active = [request for request in requests if request.path not in held]
        changes, owners = _moves(active, vault)
        if not (blamed := _add_edits(changes, vault, report)):
            break
        held |= {owners[source]: reason for source, reason in blamed.items()}
    changes.removed_folders = _emptied(changes, vault, inboxes)
    changes.skipped = [f"{path} is held back: {reason}" for path, reason in held.items()]
    changes.held = len(held)
    changes.unknown = vault.unknown(changes.moves) if changes.moves else {}
    return changes


def missing_folders(moves: list[Move], vault: Vault) -> list[str]:
    needed = {step for folder in {parent(move.target) for move in moves} for step in lineage(folder)}
    return sorted(folder for folder in needed if not vault.sandbox.exists(folder))


def moving_keys(moves: list[Move], vault: Vault) -> set[str]:
    paths = [path for move in moves for path in (move.source, move.target)]
    return set(map(name_key, paths + vault.files_in(move.source for move in moves)))


def with_digests(moves: list[Move], vault: Vault, new_texts: dict[str, str]) -> list[Move]:
    return [
        replace(move, digest=digest_of(new_texts[move.source]) if move.source in new_texts else page.digest)
        if (page := vault.pages.get(move.source))
        else move
        for move in moves
    ]


def version_of(path: str, vault: Vault) -> Version:
    return vault.listing.files.get(path) or Version(0, 0, os.lstat(vault.sandbox.locate(path)).st_ino)


def _obstacle(request: MoveRequest, vault: Vault) -> str | None:
    if package := package_of(request.path):
        return str(Owned.PACKAGE(name=base(package)))
    if (
        suffix(request.path) == ".org"
        and request.path in vault.pages
        and request.folder != parent(request.path)
        and "[[attachment:" in vault.source(request.path).text
    ):
        return "Org looks for its attachments in the data folder beside it"
    nearest = next((step for step in reversed(lineage(request.folder)) if step in vault.listing.folders), "")
    here, there = vault.sandbox.root / parent(request.path), vault.sandbox.root / nearest
    if os.stat(here).st_dev != os.stat(there).st_dev:
        return "its new folder is on another disk"
    return next((f"{place} is read-only" for place in (here, there) if not os.access(place, os.W_OK)), None)


def _moves(requests: list[MoveRequest], vault: Vault) -> tuple[Changes, dict[str, str]]:
    """The moves, and for each source the note that it moves for."""
    places, attachments = Places(vault.sandbox), Attachments(vault)
    for folder in {request.folder for request in requests}:
        places.reserve_folder(folder)
    owners = {request.path: request.path for request in requests}
    in_use = {
        step for request in requests for folder in (request.folder, parent(request.path)) for step in lineage(folder)
    }
    moves = []
    for request in requests:
        target = places.claim(request.path, request.folder, request.name)
        moves.append(Move(request.path, target, version_of(request.path, vault)))
        for path, name in attachments.of(request.path, target):
            if path not in owners and path not in in_use and path != join(request.folder, name):
                owners[path] = request.path
                moves.append(Move(path, places.claim(path, request.folder, name), version_of(path, vault), True))
    return Changes(missing_folders(moves, vault), moves), owners


def _add_edits(changes: Changes, vault: Vault, report: Report) -> dict[str, str]:
    """Add the link edits. Returns the moves that need an impossible one, with the reason."""
    relocate = Relocation({move.source: move.target for move in changes.moves})
    files = set(vault.files_in(relocate.moves))
    future = FutureLayout(vault.layout, relocate, files, changes.new_folders)
    relinker = Relinker(vault, vault.layout, future, relocate, moving_keys(changes.moves, vault))
    new_texts = {}
    faults = relinker.broken_mentions()
    for path in counted(relinker.concerned(files), Stage.CHECKING_LINKS(), report):
        try:
            if rewritten := relinker.rewrite(Journey(path, path, relocate(path))):
                changes.edits.append(Edit(relocate(path), rewritten[0].data, rewritten[1].data))
                new_texts[path] = rewritten[1].text
        except CannotRelink as error:
            faults[path] = error
    changes.spared = relinker.spared
    changes.moves = with_digests(changes.moves, vault, new_texts)
    return _blame(faults, changes.moves, vault) if faults else {}


def _blame(faults: dict[str, CannotRelink], moves: list[Move], vault: Vault) -> dict[str, str]:
    """A file's own move is suspected first, and only then the moves of what it links to."""
    reasons = {path: f"a link in {path} cannot be kept, because {error}" for path, error in faults.items()}
    by_key = {key: reasons[path] for path, error in faults.items() for key in error.keys}
    own, others = {}, {}
    for move in moves:
        for path in (move.source, *vault.files_in([move.source])):
            if path in reasons:
                own[move.source] = reasons[path]
            elif reason := by_key.get(name_key(path)) or by_key.get(name_key(move.target)):
                others[move.source] = reason
    return own or others or {move.source: next(iter(reasons.values())) for move in moves}


def _emptied(changes: Changes, vault: Vault, inboxes: Collection[str]) -> list[str]:
    """Folders that the moves leave empty, deepest first. An inbox, or a folder that is linked to, stays."""
    leaving = Counter(parent(move.source) for move in changes.moves)
    kept = {step for folder in (*inboxes, *(parent(move.target) for move in changes.moves)) for step in lineage(folder)}
    emptied = []
    for folder in sorted({step for left in leaving for step in lineage(left)} - kept, reverse=True):
        is_linked = any(
            (target := vault.layout.resolve(source, link)) and target.path == folder
            for source in vault.linking_to([name_key(base(folder)), ".", ".."])
            for link in vault.pages[source].links
        )
        if leaving[folder] == len(os.listdir(vault.sandbox.locate(folder))) and not is_linked:
            emptied.append(folder)
            leaving[parent(folder)] += 1
    return emptied
